#include "extract/locate.h"

#include "extract/genprog/edit.h"

#include <math.h>

void fc_locate_functions(const FcIdMap *map, FcSink sink)
{
    for (size_t i = 0; i < map->owners->len; i++) {
        const FcOwner *owner = fc_idmap_at(map, i);
        const FcIds *ids = owner->ids;
        g_autoptr(FcRecord) record = fc_record_new("function");
        g_autoptr(GString) shape = g_string_new(owner->shape);

        fc_json_add_text(record->fields, "file", owner->file->name);
        fc_json_add_text(record->fields, "function", owner->name);
        fc_json_add_number(record->fields, "first_id",
                           ids->len > 0 ? (double)fc_ids_at(ids, 0) : NAN);
        fc_json_add_number(record->fields, "last_id",
                           ids->len > 0 ? (double)fc_ids_at(ids, ids->len - 1) : NAN);
        fc_json_add_number(record->fields, "statements", ids->len);
        g_string_replace(shape, "a", "", 0);
        fc_json_add_text(record->fields, "shape", owner->written ? shape->str : NULL);
        sink.record(sink.data, record);
    }
}

static FcPlace find_place(const FcIdMap *map, const FcOwner *owner, int id)
{
    for (size_t i = 0; map->places && i < map->places->len; i++) {
        FcPlace place = g_array_index(map->places, FcPlace, i);
        if (place.id == id && place.line > 0)
            return place;
    }
    return (FcPlace){
        id, owner->written ? fc_owner_file(owner, owner->written->position) : owner->file->name, 0};
}

/* With id 0, the fields are null. */
static void add_statement(cJSON *fields, const char *prefix, const FcIdMap *map, int id)
{
    const FcOwner *owner = fc_idmap_owner(map, id);
    FcPlace place = owner ? find_place(map, owner, id) : (FcPlace){0};
    g_autofree char *statement = g_strconcat(prefix, "statement", NULL),
                    *file = g_strconcat(prefix, "file", NULL);
    g_autofree char *function = g_strconcat(prefix, "function", NULL),
                    *line = g_strconcat(prefix, "line", NULL);

    fc_json_add_number(fields, statement, owner ? (double)id : NAN);
    fc_json_add_text(fields, file, place.file);
    fc_json_add_text(fields, function, owner ? owner->name : NULL);
    fc_json_add_number(fields, line, place.line > 0 ? (double)place.line : NAN);
}

static bool locate_edit(const FcIdMap *map, const FcEdit *edit, FcSink sink, GError **error)
{
    g_autofree char *text = fc_span_copy(edit->text);

    if (edit->n_mutated == 0)
        return fc_fail(error, NULL, 0,
                       "%s names no statement\nGive an edit such as 'd(7)' or 'a(21,65)'.", text);
    for (int i = 0; i < edit->n_ids; i++)
        if (!fc_idmap_owner(map, edit->ids[i]))
            return fc_fail(
                error, NULL, 0,
                "%s: the program has no statement %d\nCheck that the edit is from this run.", text,
                edit->ids[i]);

    for (int i = 0; i < edit->n_mutated; i++) {
        g_autoptr(FcRecord) record = fc_record_new("location");
        fc_json_add_text(record->fields, "edit", text);
        add_statement(record->fields, "", map, edit->ids[i]);
        add_statement(record->fields, "donor_", map, edit->n_ids == 2 ? edit->ids[1 - i] : 0);
        sink.record(sink.data, record);
    }
    return true;
}

bool fc_locate_edits(const FcIdMap *map, const char *name, FcSink sink, GError **error)
{
    FcSpan rest = fc_span_of_string(name);

    for (FcEdit edit; fc_edit_take(&rest, &edit);)
        if (!locate_edit(map, &edit, sink, error))
            return false;
    if (fc_span_length(fc_span_trim(rest)) > 0)
        return fc_fail(error, NULL, 0,
                       "'%s' is not an edit\nGive one such as 'd(7)' or 'a(21,65)'.", name);
    return true;
}

bool fc_is_edit(const char *argument)
{
    return fc_name_starts(fc_span_of_string(argument));
}
