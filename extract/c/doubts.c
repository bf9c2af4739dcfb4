#include "extract/c/doubts.h"

#include "extract/c/bodies.h"
#include "extract/c/guess.h"
#include "extract/c/setting.h"

/* Macros are told apart by name alone, whichever file defines them. */
typedef struct {
    const char *name;
    const char *value_rests_on, *code_rests_on; /* a guessed setting, or NULL */
    GPtrArray *steered; /* the macros that are defined under a test of this one */
    GPtrArray *users;   /* the macros whose bodies hold this one */
    bool is_defined, is_tested, holds_code;
} Macro;

struct FcDoubts {
    bool is_guessed_build;
    GHashTable *macros;
};

static void free_macro(void *data)
{
    Macro *macro = data;
    g_clear_pointer(&macro->steered, g_ptr_array_unref);
    g_clear_pointer(&macro->users, g_ptr_array_unref);
    g_free(macro);
}

void fc_doubts_free(FcDoubts *doubts)
{
    g_hash_table_unref(doubts->macros);
    g_free(doubts);
}

static Macro *macro_for(FcDoubts *doubts, FcSpan name)
{
    Macro *macro = g_hash_table_lookup(doubts->macros, &name);

    if (!macro) {
        macro = g_new0(Macro, 1);
        macro->name = fc_words_put(doubts->macros, name, macro);
    }
    return macro;
}

static void link_to(GPtrArray **list, Macro *macro)
{
    if (!*list)
        *list = g_ptr_array_new();
    g_ptr_array_add(*list, macro);
}

/* Whether the body could add to a count: a call, an assignment or a statement. */
static bool holds_code(FcSpan body)
{
    bool follows_name = false;

    for (FcToken token; fc_token_next(&body, &token);) {
        if (fc_span_starts(token.text, "__attribute") || fc_span_is(token.text, "__declspec"))
            return false;
        if (strchr("=;{?", *token.text.start) || (follows_name && *token.text.start == '('))
            return true;
        follows_name = token.kind == FC_TOKEN_WORD && !fc_span_is(token.text, "sizeof");
    }
    return false;
}

static void read_definition(FcDoubts *doubts, const FcToken *directive, const GPtrArray *tests)
{
    FcSpan name = fc_directive_subject(directive), body = fc_directive_rest(directive);
    Macro *macro = macro_for(doubts, name);
    const char *closing = fc_span_starts(body, "(") ? fc_span_find(body, ")") : NULL;

    body.start = closing ? closing + 1 : body.start;
    macro->is_defined = true;
    macro->holds_code |= closing || holds_code(body);
    for (size_t i = 0; i < tests->len; i++)
        if (tests->pdata[i] && tests->pdata[i] != macro)
            link_to(&((Macro *)tests->pdata[i])->steered, macro);
    for (FcSpan word; fc_word_next(&body, &word);)
        link_to(&macro_for(doubts, word)->users, macro);
}

static void read_file(FcDoubts *doubts, FcSpan text, const char *guard)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new(); /* a NULL starts those of each open #if */
    const char *place = text.start;

    for (FcToken directive; fc_directive_next(text, &place, &directive);) {
        if (fc_directive_opens(&directive))
            g_ptr_array_add(tests, NULL);
        for (FcSpan word; fc_directive_tests(&directive) && fc_word_next(&directive.body, &word);)
            if (!fc_span_is(word, "defined") && !(guard && fc_span_is(word, guard))) {
                g_ptr_array_add(tests, macro_for(doubts, word));
                macro_for(doubts, word)->is_tested = true;
            }
        if (fc_span_is(directive.name, "define"))
            read_definition(doubts, &directive, tests);
        while (fc_span_is(directive.name, "endif") && tests->len > 0 &&
               g_ptr_array_steal_index(tests, tests->len - 1))
            continue;
    }
}

/* These come after the project's files, so every name that matters is known by then. */
static void read_system_header(const FcDoubts *doubts, FcSpan text)
{
    const char *place = text.start;

    for (FcToken directive; fc_definition_next(text, &place, &directive);) {
        FcSpan name = fc_directive_subject(&directive);
        Macro *macro = g_hash_table_lookup(doubts->macros, &name);
        if (macro)
            macro->is_defined = true;
    }
}

static void doubt_code(Macro *macro, const char *setting)
{
    if (macro->code_rests_on)
        return;
    macro->code_rests_on = setting;
    for (size_t i = 0; macro->users && i < macro->users->len; i++)
        doubt_code(macro->users->pdata[i], setting);
}

static void doubt_value(Macro *macro, const char *setting)
{
    if (macro->value_rests_on)
        return;
    macro->value_rests_on = setting;
    for (size_t i = 0; macro->users && i < macro->users->len; i++)
        doubt_value(macro->users->pdata[i], setting);
    for (size_t i = 0; macro->steered && i < macro->steered->len; i++) {
        Macro *steered = macro->steered->pdata[i];
        doubt_value(steered, setting);
        if (steered->holds_code)
            doubt_code(steered, setting);
    }
}

/* A template's setting, or what the project tests and never defines, as a build's -D would. */
static bool is_guessed(const FcCheckout *checkout, const Macro *macro)
{
    FcSpan name = fc_span_of_string(macro->name);

    return ((checkout->guesses && g_hash_table_contains(checkout->guesses, &name)) ||
            (macro->is_tested && !macro->is_defined)) &&
           !fc_setting_is_certain(macro->name);
}

static int compare_macros(const void *first, const void *second)
{
    return strcmp(((const Macro *)first)->name, ((const Macro *)second)->name);
}

static bool misses_header(const FcCheckout *checkout)
{
    for (size_t i = 0; i < checkout->compilations->len; i++) {
        const FcSurvey *survey = ((const FcCompilation *)checkout->compilations->pdata[i])->survey;
        if (survey && survey->missing)
            return true;
    }
    return false;
}

FcDoubts *fc_doubts_new(const FcCheckout *checkout)
{
    bool is_guessed_build = checkout->guesses && (g_hash_table_size(checkout->guesses) > 0 ||
                                                  fc_guess_has_build(checkout));
    if (!is_guessed_build && !misses_header(checkout))
        return NULL;

    const GPtrArray *all = fc_sources_all(checkout->sources);
    FcDoubts *doubts = g_new(FcDoubts, 1);
    *doubts = (FcDoubts){is_guessed_build, fc_words_new(free_macro)};

    for (size_t i = 0; i < all->len; i++) {
        const FcSource *source = all->pdata[i];
        g_autoptr(GString) text =
            source->made ? NULL : fc_source_read(checkout->sources, source, NULL);
        if (text && source->is_staged)
            read_file(doubts, fc_span_of(text), source->outline->guard);
        else if (text)
            read_system_header(doubts, fc_span_of(text));
    }
    g_autoptr(GList) macros = g_list_sort(g_hash_table_get_values(doubts->macros), compare_macros);
    for (const GList *item = macros; item; item = item->next)
        if (is_guessed(checkout, item->data))
            doubt_value(item->data, ((const Macro *)item->data)->name);
    doubt_code(macro_for(doubts, fc_span_of_string("assert")), "NDEBUG");
    doubt_code(macro_for(doubts, fc_span_of_string("tolower")), "__OPTIMIZE__");
    doubt_code(macro_for(doubts, fc_span_of_string("toupper")), "__OPTIMIZE__");
    return doubts;
}

const char *fc_doubts_about(const FcDoubts *doubts, const FcCompilation *compilation, FcSpan text)
{
    if (!doubts->is_guessed_build && !compilation->survey->missing)
        return NULL;
    for (FcToken token; fc_token_next(&text, &token);) {
        const Macro *macro =
            token.kind == FC_TOKEN_WORD ? g_hash_table_lookup(doubts->macros, &token.text) : NULL;
        if (macro && macro->code_rests_on)
            return macro->code_rests_on;
        if (token.kind != FC_TOKEN_DIRECTIVE || !fc_directive_tests(&token))
            continue;
        for (FcSpan word; fc_word_next(&token.body, &word);) {
            macro = g_hash_table_lookup(doubts->macros, &word);
            if (macro && macro->value_rests_on)
                return macro->value_rests_on;
        }
    }
    return NULL;
}

static void note_rivals(GHashTable *rivals, FcSpan text, const char *setting)
{
    FcBodyWatch watch = {0};

    for (FcToken token; fc_token_next(&text, &token);) {
        if (token.kind == FC_TOKEN_DIRECTIVE)
            continue;
        fc_body_watch(&watch, token.text);
        if (watch.has_ended && watch.is_in_body && watch.name.start)
            fc_words_put(rivals, watch.name, (void *)setting);
    }
}

GHashTable *fc_doubts_of_rivals(const FcDoubts *doubts, const FcRoster *roster, FcSpan text)
{
    GHashTable *rivals = fc_words_new(NULL);
    FcLines lines = {text, 0};

    if (!doubts->is_guessed_build && !roster->compilation->survey->missing)
        return rivals;
    for (size_t i = 0; i < roster->part->skips->len; i++) {
        FcSkip skip = g_array_index(roster->part->skips, FcSkip, i);
        FcSpan skipped = fc_lines_between(&lines, skip.first - 1, skip.last);
        const char *setting = fc_doubts_about(
            doubts, roster->compilation,
            (FcSpan){skipped.start, MIN(strchrnul(skipped.start, '\n'), skipped.end)});
        note_rivals(rivals, skipped, setting ? setting : "the #if that chooses its definition");
    }
    return rivals;
}
