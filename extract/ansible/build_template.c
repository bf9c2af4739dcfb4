/* Template files. They are no part of the graph, but they use variables too. */
#include "extract/ansible/builder.h"
#include "extract/ansible/vocabulary.h"

enum { MAX_TEMPLATE_SIZE = 1 << 20 };

typedef struct {
    const FcTemplate *whole;
    const FcTemplate **names; /* each alone, so that all the files that read it share its nodes */
} TemplateFile;

/* Its errors go unreported: a file may use other delimiters, or statements that a value in YAML
 * never does. */
static const TemplateFile *read_template(FcGraphBuilder *builder, const FcEntry *entry)
{
    FcArena *arena = &builder->graph->arena;
    TemplateFile *file = g_hash_table_lookup(builder->templates, entry);

    if (file)
        return file;
    g_autoptr(GString) text = fc_tree_read(builder->graph->layout->tree, entry->path, NULL);
    bool is_read = text && text->len <= MAX_TEMPLATE_SIZE;

    file = fc_arena_new(arena, TemplateFile, 1);
    file->whole = fc_template_parse(arena, is_read ? fc_arena_text(arena, fc_span_of(text)) : "");
    file->names = fc_arena_new(arena, const FcTemplate *, file->whole->n_names);
    for (size_t i = 0; i < file->whole->n_names; i++)
        file->names[i] = fc_template_parse(
            arena, fc_arena_printf(arena, "{{ (%s) }}", file->whole->names[i].text));
    g_hash_table_insert(builder->templates, (void *)entry, file);
    return file;
}

static void render(FcGraphBuilder *builder, FcUse use, const FcEntry *entry)
{
    const TemplateFile *file = read_template(builder, entry);
    bool is_volatile = false;

    for (size_t i = 0; i < file->whole->n_names && !fc_graph_is_spent(builder->graph); i++) {
        const FcYaml *value =
            fc_yaml_template(&builder->graph->arena, file->names[i], use.place.at);
        builder->graph->work += FC_WORK_TO_ADD;
        is_volatile |=
            fc_evaluate_value(&builder->evaluator, fc_spot_of(value, use.place)).is_volatile;
    }
    use.rendered = entry->path;
    if (is_volatile)
        fc_note_template_uses(&builder->scope, use, file->whole, builder->uses);
}

void fc_note_rendered_uses(FcGraphBuilder *builder, const FcFrame *frame)
{
    const FcYaml *name = fc_task_argument(frame->task, "src");

    if (!name || !fc_is_among(fc_short_name(frame->task->action), "template win_template"))
        return;
    g_auto(FcPatterns) patterns = fc_frame_patterns(builder, frame, name);
    g_autoptr(GPtrArray) folders = fc_search_path(frame, "templates/");
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(FcMatch));

    /* A file that is only one candidate of several may never be rendered. */
    for (guint i = patterns.texts->len; i > 0; i--)
        if (strpbrk(patterns.texts->pdata[i - 1], FC_WILDCARDS))
            g_ptr_array_remove_index(patterns.texts, i - 1);
    fc_search_files(builder->graph, &patterns, folders, matches);
    if (matches->len > 1 && !frame->task->loop)
        return;
    for (size_t i = 0; i < matches->len; i++)
        render(builder, fc_frame_use(builder, frame, fc_frame_spot(frame, name)),
               g_array_index(matches, FcMatch, i).entry);
}
