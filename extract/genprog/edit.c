/*   name  = "original" | edit {" " edit}
 *   edit  = word "(" balanced ")" ["/" number]
 */
#include "extract/genprog/edit.h"

/* Bounds the search for a closing bracket that a damaged line lacks. */
enum { MAX_EDIT_LENGTH = 8192 };

static const char *word_end(FcSpan text)
{
    const char *c = text.start;
    while (c < text.end &&
           (g_ascii_isalpha(*c) || (c > text.start && (g_ascii_isdigit(*c) || *c == '_'))))
        c++;
    return c;
}

static bool starts_edit(FcSpan text)
{
    const char *end = word_end(text);
    return end > text.start && end < text.end && *end == '(';
}

/* Just past the bracket that closes the one at `open`, or NULL. Brackets in literals are text. */
static const char *bracket_end(const char *open, const char *end)
{
    int depth = 0;
    char quote = '\0';

    for (const char *c = open; c < end && c - open < MAX_EDIT_LENGTH; c++) {
        if (quote && *c == '\\')
            c++;
        else if (quote)
            quote = (char)(*c == quote ? '\0' : quote);
        else if (*c == '"' || *c == '\'')
            quote = *c;
        else if (*c == '(')
            depth++;
        else if (*c == ')' && --depth == 0)
            return c + 1;
    }
    return NULL;
}

static void read_operands(FcSpan word, FcSpan operands, FcEdit *edit)
{
    static const struct {
        const char *word;
        FcEditKind kind;
        int n_ids, n_mutated;
    } forms[] = {
        {"d", FC_EDIT_DELETE, 1, 1},     {"a", FC_EDIT_APPEND, 2, 1},
        {"r", FC_EDIT_REPLACE, 2, 1},    {"s", FC_EDIT_SWAP, 2, 2},
        {"e", FC_EDIT_EXPRESSION, 1, 1}, {"x", FC_EDIT_CROSSOVER, 0, 0},
        {"p", FC_EDIT_CROSSOVER, 0, 0},
    };
    int n_given = 0;

    while (n_given < 2 && fc_span_take_int(&operands, &edit->ids[n_given])) {
        n_given++;
        fc_span_skip(&operands, ",");
        fc_span_skip_blanks(&operands);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (fc_span_is(word, forms[i].word) && n_given >= forms[i].n_ids) {
            edit->kind = forms[i].kind;
            edit->n_ids = forms[i].n_ids;
            edit->n_mutated = forms[i].n_mutated;
            return;
        }
    }
}

bool fc_edit_take(FcSpan *text, FcEdit *edit)
{
    FcSpan rest = *text;
    int nesting = 0;

    fc_span_skip_blanks(&rest);
    if (!starts_edit(rest))
        return false;
    FcSpan word = {rest.start, word_end(rest)};
    rest.start = bracket_end(word.end, rest.end);
    if (!rest.start)
        return false;

    *edit = (FcEdit){.kind = FC_EDIT_TEMPLATE};
    read_operands(word, (FcSpan){word.end + 1, rest.start}, edit);
    if (fc_span_skip(&rest, "/"))
        fc_span_take_int(&rest, &nesting);
    edit->text = (FcSpan){word.start, rest.start};
    *text = rest;
    return true;
}

static bool starts_original(FcSpan text)
{
    return fc_span_skip(&text, "original") &&
           (text.start == text.end || g_ascii_isspace(*text.start));
}

bool fc_name_starts(FcSpan text)
{
    return starts_edit(text) || starts_original(text);
}

FcSpan fc_name_take(FcSpan *text)
{
    const char *start = text->start;
    FcEdit edit;

    if (starts_original(*text))
        fc_span_skip(text, "original");
    else
        while (fc_edit_take(text, &edit))
            continue;
    return (FcSpan){start, text->start};
}
