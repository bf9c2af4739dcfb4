/* An initialised local gives val() of each initialising expression, and then the assignments.
 * libclang shows an initialiser as written, so its designators and elided braces are resolved
 * here, by the rules of C17 6.7.9. */
#include "extract/c/worker/lowering.h"
#include "extract/c/worker/translation.h"

/* An object, and which of its parts the initialiser gives. */
typedef struct {
    CXType type;
    GArray *fields;      /* of CXCursor, for a struct or union */
    GPtrArray *parts;    /* of Object, up to the highest given; NULL where none is */
    size_t n_characters; /* given by a string */
    bool is_whole;       /* given by one expression */
} Object;

typedef struct {
    Object *object;
    size_t part;
} Step;

typedef struct {
    FcLowering *lowering;
    GPtrArray *objects; /* owns them all */
    FcChunk effects;
} Filler;

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(field));
    if (name[0] || !clang_Cursor_isBitField(field))
        g_array_append_val((GArray *)fields, field);
    return CXVisit_Continue;
}

static void free_object(void *data)
{
    Object *object = data;
    g_array_unref(object->fields);
    g_ptr_array_unref(object->parts);
    g_free(object);
}

static Object *new_object(Filler *filler, CXType type)
{
    Object *object = g_new(Object, 1);
    *object = (Object){.type = clang_getCanonicalType(type),
                       .fields = g_array_new(false, false, sizeof(CXCursor)),
                       .parts = g_ptr_array_new()};
    if (object->type.kind == CXType_Record)
        clang_Type_visitFields(object->type, collect_field, object->fields);
    g_ptr_array_add(filler->objects, object);
    return object;
}

static bool is_array(const Object *object)
{
    return object->type.kind == CXType_ConstantArray || object->type.kind == CXType_IncompleteArray;
}

static bool is_union(const Object *object)
{
    return fc_type_is_union(object->type);
}

static bool is_scalar(const Object *object)
{
    return !is_array(object) && object->type.kind != CXType_Record;
}

static size_t count_parts(const Object *object)
{
    return is_array(object) ? (size_t)MAX(clang_getArraySize(object->type), 0)
                            : object->fields->len;
}

static CXType part_type(const Object *object, size_t part)
{
    return is_array(object) ? clang_getArrayElementType(object->type)
                            : clang_getCursorType(g_array_index(object->fields, CXCursor, part));
}

/* The part at `step`, or NULL if the object has none there. */
static Object *enter(Filler *filler, Step step)
{
    GPtrArray *parts = step.object->parts;

    if (step.part >= count_parts(step.object) || step.part > FC_MAX_NODES)
        return NULL;
    if (step.part >= parts->len || is_union(step.object)) /* a union keeps its last member given */
        g_ptr_array_set_size(parts, (int)step.part + 1);
    if (!parts->pdata[step.part])
        parts->pdata[step.part] = new_object(filler, part_type(step.object, step.part));
    return parts->pdata[step.part];
}

static Step *top(GArray *path)
{
    return &g_array_index(path, Step, path->len - 1);
}

static void descend(GArray *path, Object *object)
{
    Step step = {object, 0};
    g_array_append_val(path, step);
}

/* Moves to the next part, out of any object that is now full. */
static void advance(GArray *path)
{
    for (;; g_array_set_size(path, path->len - 1)) {
        Step *step = top(path);
        step->part = is_union(step->object) ? count_parts(step->object) : step->part + 1;
        if (path->len == 1 || step->part < count_parts(step->object))
            return;
    }
}

/* With the terminator. Clang has given the literal its array's type, so only its spelling tells. */
static size_t count_characters(const FcSyntax *literal)
{
    g_autofree char *spelling = fc_take_string(clang_getCursorSpelling(literal->cursor));
    size_t n = 1;

    for (const char *c = spelling + strcspn(spelling, "\""); *c;) {
        n += *c != '"';
        if (*c++ != '\\')
            continue;
        if (*c == 'x')
            c += 1 + strspn(c + 1, "0123456789ABCDEFabcdef");
        else
            c += g_ascii_isdigit(*c) ? 3 : *c == 'u' ? 5 : *c == 'U' ? 9 : 1;
    }
    return n;
}

static bool takes_string(const Object *object, const FcSyntax *value)
{
    return is_array(object) && fc_syntax_bare(value)->kind == CXCursor_StringLiteral &&
           fc_type_is_integer(clang_getCanonicalType(part_type(object, 0)));
}

/* Otherwise braces were left out, and the value is for the object's first part. */
static bool takes(const Object *object, const FcSyntax *value)
{
    if (is_scalar(object) || value->kind == CXCursor_InitListExpr || takes_string(object, value))
        return true;
    return !is_array(object) && clang_equalCursors(clang_getTypeDeclaration(object->type),
                                                   clang_getTypeDeclaration(fc_syntax_type(value)));
}

static void fill(Filler *filler, Object *object, const FcSyntax *value);

static bool find_field(Step *step, CXCursor field)
{
    for (step->part = 0; step->part < step->object->fields->len; step->part++)
        if (clang_equalCursors(g_array_index(step->object->fields, CXCursor, step->part), field))
            return true;
    return false;
}

/* Whether two index expressions are `[a ... b]` rather than `[a][b]`. Only an array of arrays can
 * take the second, and there the text must tell. */
static bool is_range(const Object *array, const FcSyntax *first, const FcSyntax *second)
{
    FcExtent left = fc_extent_of(first->cursor), right = fc_extent_of(second->cursor);

    if (!is_array(array) || clang_getArraySize(clang_getCanonicalType(part_type(array, 0))) < 0)
        return true;
    FcSpan text = fc_file_text(clang_Cursor_getTranslationUnit(first->cursor), left.file);
    return left.end < right.start && right.start <= fc_span_length(text) &&
           fc_span_find((FcSpan){text.start + left.end, text.start + right.start}, "...");
}

static size_t index_of(const FcSyntax *designator)
{
    gint64 index = 0;
    fc_cursor_integer(designator->cursor, &index);
    return (size_t)index;
}

/* `[a ... b]` makes one object stand for all those elements. */
static void spread(Filler *filler, Step *step, size_t last)
{
    Object *element = enter(filler, *step);
    while (step->part < last && enter(filler, (Step){step->object, step->part + 1}))
        step->object->parts->pdata[++step->part] = element;
}

static void follow_designators(Filler *filler, GArray *path, const FcSyntax *item)
{
    const FcSyntax *value = fc_syntax_last(item);

    g_array_set_size(path, 1);
    for (const FcSyntax *designator = item->children; designator < value; designator++) {
        Step *step = top(path);
        if (designator->kind == CXCursor_MemberRef)
            find_field(step, clang_getCursorReferenced(designator->cursor));
        else
            step->part = index_of(designator);
        if (designator + 1 < value && clang_isExpression(designator->kind) &&
            clang_isExpression(designator[1].kind) &&
            is_range(step->object, designator, designator + 1))
            spread(filler, step, index_of(++designator));

        Object *part = enter(filler, *step);
        if (part && designator + 1 < value)
            descend(path, part);
    }
}

static void fill_from_list(Filler *filler, Object *object, const FcSyntax *list)
{
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(Step));

    descend(path, object);
    for (unsigned i = 0; i < list->n_children; i++) {
        const FcSyntax *value = &list->children[i];
        if (value->form == FC_FORM_DESIGNATED) {
            follow_designators(filler, path, value);
            value = fc_syntax_last(value);
        }
        Object *part = enter(filler, *top(path));
        for (; part && !takes(part, value); part = enter(filler, *top(path)))
            descend(path, part);
        if (part)
            fill(filler, part, value);
        advance(path);
    }
}

/* CIL reads `{}` for a struct or union as `{0}`. */
static void give_first_scalar(Filler *filler, Object *object)
{
    while (object)
        object = enter(filler, (Step){object, 0});
}

/* `(union U)e` gives one member, and so is one assignment like any other expression. */
static void fill_whole(Filler *filler, Object *object, const FcSyntax *value)
{
    if (is_union(object) && fc_syntax_bare(value)->kind == CXCursor_CStyleCastExpr)
        value = fc_syntax_last(fc_syntax_bare(value));
    filler->effects =
        fc_chunk_join(filler->effects, fc_lower_expression(filler->lowering, value, FC_USE).nodes);
    object->is_whole = true;
}

/* A compound literal of the object's own type is only its list. */
static const FcSyntax *unwrap_literal(const Object *object, const FcSyntax *value)
{
    const FcSyntax *bare = fc_syntax_bare(value);
    bool is_own = bare->kind == CXCursor_CompoundLiteralExpr && object->type.kind == CXType_Record;
    return is_own ? fc_syntax_last(bare) : value;
}

static void fill(Filler *filler, Object *object, const FcSyntax *value)
{
    value = unwrap_literal(object, value);
    bool is_list = value->kind == CXCursor_InitListExpr;

    if (is_list && value->n_children > 0 &&
        (is_scalar(object) || takes_string(object, value->children))) {
        fill(filler, object, value->children);
    } else if (is_list && value->n_children == 0 && !is_array(object)) {
        give_first_scalar(filler, object);
    } else if (is_list) {
        fill_from_list(filler, object, value);
    } else if (takes_string(object, value)) {
        object->n_characters = MIN(count_characters(fc_syntax_bare(value)), count_parts(object));
    } else {
        fill_whole(filler, object, value);
    }
}

static size_t find_widest_part(const Object *object)
{
    size_t widest = 0;
    for (size_t i = 1; i < count_parts(object); i++)
        if (clang_Type_getSizeOf(part_type(object, i)) >
            clang_Type_getSizeOf(part_type(object, widest)))
            widest = i;
    return widest;
}

static FcChunk assign(Filler *filler, const Object *object);

/* Parts `first` up to `end`. One that is not given is cleared scalar by scalar. */
static FcChunk assign_parts(Filler *filler, const Object *object, size_t first, size_t end)
{
    const GPtrArray *nodes = filler->lowering->arena.nodes;
    FcChunk assignments = FC_NO_NODES;
    const Object *blank = NULL;

    for (size_t i = first; i < end && nodes->len <= FC_MAX_NODES; i++) {
        const Object *part = i < object->parts->len ? object->parts->pdata[i] : NULL;
        if (!part && (!blank || !is_array(object)))
            blank = new_object(filler, part_type(object, i));
        assignments = fc_chunk_join(assignments, assign(filler, part ? part : blank));
    }
    return assignments;
}

/* i = first; while (1) { if (i >= n) break; clear element i; i++; } */
static FcChunk clear_tail(Filler *filler, const Object *array, size_t first)
{
    FcArena *arena = &filler->lowering->arena;
    FcChunk test = fc_chunk_around(arena, 'I', fc_chunk_of(arena, 'b'), FC_NO_NODES);
    FcChunk body = fc_chunk_then(
        arena, fc_chunk_join(test, assign_parts(filler, array, first, first + 1)), 'A');
    return fc_chunk_join(fc_chunk_of(arena, 'A'), fc_chunk_around(arena, 'L', body, FC_NO_NODES));
}

static FcChunk assign(Filler *filler, const Object *object)
{
    size_t n_given = MAX(object->parts->len, object->n_characters), n_parts = count_parts(object);

    if (is_scalar(object) || object->is_whole)
        return fc_chunk_of(&filler->lowering->arena, 'A');
    if (is_union(object) && n_parts > 0) {
        size_t member = n_given > 0 ? n_given - 1 : find_widest_part(object);
        return assign_parts(filler, object, member, member + 1);
    }
    if (!is_array(object) || n_given == 0 || n_given == n_parts)
        return assign_parts(filler, object, 0, n_parts);
    FcChunk given = assign_parts(filler, object, 0, n_given);
    return fc_chunk_join(given, clear_tail(filler, object, n_given));
}

FcChunk fc_lower_initialiser(FcLowering *lowering, CXType type, const FcSyntax *initialiser)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(free_object);
    Filler filler = {lowering, objects, FC_NO_NODES};
    Object *object = new_object(&filler, type);

    fill(&filler, object, initialiser);
    return fc_chunk_join(filler.effects, assign(&filler, object));
}
