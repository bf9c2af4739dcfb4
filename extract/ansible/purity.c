#include "extract/ansible/purity.h"

#include "extract/ansible/vocabulary.h"

#define CLOCK "reads the clock"
#define CHANCE "draws a random value"

static bool is_pure_filter(const char *name)
{
    return fc_is_among(
        name,
        /* Jinja's */
        "default bool length int list join lower map d abs attr batch capitalize center count "
        "dictsort e escape filesizeformat first float forceescape format groupby indent items last "
        "max min pprint reject rejectattr replace reverse round safe select selectattr slice sort "
        "string striptags sum title tojson trim truncate unique upper urlencode urlize wordcount "
        "wordwrap xmlattr "
        /* Ansible's */
        "b64decode b64encode basename checksum combinations combine comment commonpath dict2items "
        "difference dirname extract flatten from_json from_yaml from_yaml_all hash human_readable "
        "human_to_bytes intersect items2dict log mandatory md5 normpath path_join permutations pow "
        "product quote regex_escape regex_findall regex_replace regex_search rekey_on_member "
        "relpath root sha1 split splitext subelements symmetric_difference ternary to_datetime "
        "to_json to_nice_json to_nice_yaml to_uuid to_yaml type_debug union unvault urldecode "
        "urlsplit win_basename win_dirname win_splitdrive zip zip_longest "
        /* Once Ansible's, and now in collections */
        "json_query ipaddr ipv4 ipv6 ipwrap ipsubnet ipmath hwaddr macaddr nthhost version_sort "
        /* Tests, as they were once written */
        "changed failed skipped success succeeded match search version_compare");
}

static bool is_pure_test(const char *name)
{
    return fc_is_among(
        name, "defined undefined none boolean callable divisibleby eq equalto escaped even false "
              "filter float ge greaterthan gt in integer iterable le lessthan lower lt mapping ne "
              "number odd sameas sequence string test true upper abs all any change changed "
              "contains failed failure falsy finished is_abs isnan issubset issuperset match nan "
              "reachable regex search skip skipped started subset succeeded success successful "
              "superset truthy unreachable uri url urn vault_encrypted version version_compare");
}

static bool is_now(const FcJinja *call)
{
    return call->first->kind == FC_JINJA_NAME && g_str_equal(call->first->text, "now");
}

const char *fc_impurity_of(FcArena *arena, const FcJinja *node)
{
    const char *lookup = fc_jinja_lookup_name(node);

    if (node->kind == FC_JINJA_FILTER)
        return is_pure_filter(node->text) ? NULL
                                          : fc_arena_printf(arena, "filter '%s'", node->text);
    if (node->kind == FC_JINJA_TEST)
        return is_pure_test(node->text) ? NULL : fc_arena_printf(arena, "test '%s'", node->text);
    if (!lookup)
        return is_now(node) ? "function 'now'" : NULL;
    if (fc_is_among(lookup, "config dict env items indexed_items list nested sequence subelements "
                            "together cartesian"))
        return NULL;
    return *lookup ? fc_arena_printf(arena, "lookup '%s'", lookup) : "lookup";
}

/* Whether there is an argument of that name, or one in that place, counted from 0. */
static bool has_argument(const FcJinja *node, const char *name, int place)
{
    for (const FcJinja *argument = node->first->next; argument; argument = argument->next)
        if (argument->kind == FC_JINJA_KEYWORD ? g_str_equal(argument->text, name) : place-- == 0)
            return true;
    return false;
}

static const char *volatility_of_filter(const FcJinja *filter)
{
    const char *name = filter->text;

    if (g_str_equal(name, "strftime"))
        return has_argument(filter, "second", 0) ? NULL : CLOCK;
    if (fc_is_among(name, "shuffle random_mac"))
        return has_argument(filter, "seed", 0) ? NULL : CHANCE;
    if (g_str_equal(name, "random"))
        return has_argument(filter, "seed", 2) ? NULL : CHANCE;
    return NULL;
}

/* An argument as far as it is written out, with `?` for each part that is computed. */
static void spell(GString *text, const FcJinja *argument, int depth)
{
    if (argument->kind != FC_JINJA_OPERATOR || depth > FC_MAX_JINJA_DEPTH) {
        g_string_append(text, argument->kind == FC_JINJA_STRING ? argument->text : "?");
        return;
    }
    for (const FcJinja *part = argument->first; part; part = part->next)
        spell(text, part, depth + 1);
}

/* What stands before a program's name in a shell command, and what ends that name. */
#define RUN                                                                                        \
    "(?:^|[|;&(`\\n]|sh -c ['\"]?)[ \\t]*+(?:(?:\\w++=[^\\s|;&(`]*+|env|sudo) ++)*+"               \
    "(?:[\\w.-]*+/)*+"
#define END "(?![\\w./=-])"
#define WITHOUT(option) "(?![^|;&(`\\n]*? (?:" option "))"

static bool has_match(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Most commands only report on something that stays put, so just these are taken to vary. */
static const char *volatility_of_command(const char *command)
{
    /* `date` also formats the time of a file, or one that it is given. */
    static const char clock[] = RUN "g?date" END WITHOUT(
        "-u?r|--reference|(?:-u?d|--date)[ ='\"]*+(?:[@?{]|\\d{4})") "|\\$\\{?EPOCH(?:SECONDS|"
                                                                     "REALTIME)\\b|\\b(?:time\\."
                                                                     "time|datetime\\.now)\\(";
    static const char chance[] =
        RUN "(?:(?:uuid|uuidgen|mktemp|shuf|pwgen|apg|makepasswd|mkpasswd)" END WITHOUT(
            "-S|--salt|--name|-N") "|(?:openssl|wg) +(?:rand|genrsa|genp?key|genpsk)" END ")"
                                   "|\\bRANDOM\\b|\\b(?:uuid[14]|u?random|random\\.\\w+|secrets\\."
                                   "\\w+)\\("
                                   "|/dev/u?random\\b|/kernel/random/uuid\\b";

    return has_match(clock, command) ? CLOCK : has_match(chance, command) ? CHANCE : NULL;
}

const char *fc_volatility_of(const FcJinja *node)
{
    const char *lookup = fc_jinja_lookup_name(node);

    if (node->kind == FC_JINJA_FILTER)
        return volatility_of_filter(node);
    if (!lookup || !*lookup)
        return node->kind == FC_JINJA_CALL && is_now(node) ? CLOCK : NULL;

    g_autoptr(GString) term = g_string_new(NULL);
    if (node->first->next->next)
        spell(term, node->first->next->next, 0);
    if (fc_is_among(lookup, "pipe lines"))
        return volatility_of_command(term->str);
    if (g_str_equal(lookup, "file"))
        return g_str_has_suffix(term->str, "/kernel/random/uuid") ? CHANCE : NULL;
    if (has_argument(node, "seed", -1) || strstr(term->str, "seed="))
        return NULL;
    /* `password` keeps what it draws in the file that it is given. */
    bool is_kept = !g_str_equal(lookup, "password") || !g_str_has_prefix(term->str, "/dev/null");
    return !is_kept || g_str_has_prefix(lookup, "random_") ? CHANCE : NULL;
}
