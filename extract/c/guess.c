#include "extract/c/guess.h"

#include "extract/c/configure.h"
#include "extract/c/lexer.h"
#include "extract/source/file.h"

#include <glob.h>

/* Deep enough for a name that starts with ../.. to stay inside. */
#define QUOTED_FOLDER "/.fixcast/for/the/quoted"
#define ANGLED_FOLDER "/.fixcast/or/the/angled"

typedef struct {
    char *path;           /* of the header, in the tree */
    const char *template; /* its path, if the build makes it */
    size_t rank;          /* of the template's kind */
} Header;

typedef struct {
    FcCheckout *checkout;
    const FcSourcesSetup *setup;
    const FcFlags *given;
    GHashTable *by_name; /* a file's name -> GArray of Header */
    char *quoted_folder, *angled_folder;
    GPtrArray *configurations; /* the paths of their templates, near the top */
} Guesser;

static void clear_header(void *header)
{
    g_free(((Header *)header)->path);
}

static Header header_of(const char *path)
{
    static const char *const endings[] = {".h.in",       ".h.cmake.in", ".h.cmake",   ".h.cmakein",
                                          ".h.in.cmake", ".h.meson",    ".hin",       ".h-in",
                                          ".h.generic",  ".h.dist",     ".h.prebuilt"};

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(path, endings[i]))
            return (Header){
                g_strdup_printf("%.*s.h", (int)(strlen(path) - strlen(endings[i])), path),
                g_intern_string(path), i + 1};
    return (Header){.path = g_strdup(path)};
}

static void index_header(GHashTable *by_name, Header header)
{
    GArray *headers = g_hash_table_lookup(by_name, fc_base_name(header.path));

    if (!headers) {
        headers = g_array_new(false, false, sizeof(Header));
        g_array_set_clear_func(headers, clear_header);
        g_hash_table_insert(by_name, g_strdup(fc_base_name(header.path)), headers);
    }
    for (size_t i = 0; i < headers->len; i++) {
        Header *twin = &g_array_index(headers, Header, i);
        if (g_str_equal(twin->path, header.path)) {
            if (header.rank < twin->rank)
                *twin = (Header){twin->path, header.template, header.rank};
            g_free(header.path);
            return;
        }
    }
    g_array_append_val(headers, header);
}

static bool has_part(const char *path, const char *const *parts)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_auto(GStrv) names = g_strsplit(lower, "/", -1);

    for (char **name = names; *name; name++)
        if (g_strv_contains(parts, *name))
            return true;
    return false;
}

static bool is_configuration(const char *name)
{
    return g_str_has_suffix(name, "config.h");
}

/* How well `root`, the folder that -I would name, suits a file in `folder`; 0 for not at all. */
static int merit_of(const char *root, const char *folder, FcInclude include)
{
    static const char *const foreign[] = {"win",      "win32",   "windows", "msvc", "vms",
                                          "os2",      "dos",     "mac",     "test", "tests",
                                          "examples", "contrib", NULL};
    int shared = 0;
    size_t n = 0, length = 0;

    for (; root[n] && root[n] == folder[n]; n++)
        if (root[n] == '/') {
            shared++;
            length = n + 1;
        }
    const char *own = root + length;
    bool is_public = g_str_has_suffix(root, "include/"), is_above = !own[0];
    bool is_beside = is_above || g_str_equal(own, "include/") || g_str_equal(own, "src/");

    /* A bundled library's config.h is not the project's. */
    if (g_str_equal(include.name, "config.h") && !is_beside)
        return 0;
    if (fc_is_system_header(include.name) &&
        (fc_is_libc_header(include.name) || !(include.is_quoted || is_public || is_beside)))
        return 0;
    return 10000 + 100 * shared + 20 * is_beside + 10 * is_public -
           fc_span_count(fc_span_of_string(own), '/') - 1000 * has_part(own, foreign);
}

/* `*is_sole` says whether any other includer would choose the same. */
static const Header *choose(const Guesser *guesser, const char *folder, FcInclude include,
                            bool *is_sole)
{
    const GArray *headers = g_hash_table_lookup(guesser->by_name, fc_base_name(include.name));
    const char *name = include.name;
    const Header *best = NULL;
    int best_merit = 0, n_fitting = 0;

    while (g_str_has_prefix(name, "../") || g_str_has_prefix(name, "./"))
        name = strchr(name, '/') + 1;
    for (size_t i = 0; headers && i < headers->len; i++) {
        const Header *header = &g_array_index(headers, Header, i);
        if (!g_str_has_suffix(header->path, name))
            continue;
        g_autofree char *root = g_strndup(header->path, strlen(header->path) - strlen(name));
        if (root[0] && !g_str_has_suffix(root, "/"))
            continue;
        int merit = merit_of(root, folder, include);
        n_fitting++;
        if (merit > best_merit) {
            best = header;
            best_merit = merit;
        }
    }
    *is_sole = n_fitting <= 1 && !g_str_equal(name, "config.h");
    return best;
}

/* A header that a build has left in the work tree is better than any guess. */
static FcSource *realise(const Guesser *guesser, const Header *header)
{
    FcCheckout *checkout = guesser->checkout;
    FcSource *source = fc_sources_at(checkout->sources, guesser->setup->home, header->path);
    if (source || !header->template)
        return source;

    source = fc_sources_at(checkout->sources, guesser->setup->home, header->template);
    g_autoptr(GString) template = source ? fc_source_read(checkout->sources, source, NULL) : NULL;
    return template
               ? fc_sources_make(checkout->sources, guesser->setup->home, header->path,
                                 fc_configure_template(fc_span_of(template), checkout->guesses))
               : NULL;
}

/* For a project that keeps no template: the settings that its files test. */
static FcSource *made_up_configuration(const Guesser *guesser)
{
    FcCheckout *checkout = guesser->checkout;
    FcSource *source = fc_sources_at(checkout->sources, guesser->setup->home, ".fixcast/config.h");
    if (source)
        return source;

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < checkout->files->len; i++)
        g_ptr_array_extend(names, ((const FcSource *)checkout->files->pdata[i])->outline->settings,
                           NULL, NULL);
    return fc_sources_make(checkout->sources, guesser->setup->home, ".fixcast/config.h",
                           fc_configure_names(names, checkout->guesses));
}

/* The largest template of a configuration header, which the build's other such headers wrap. */
static FcSource *main_configuration(const Guesser *guesser)
{
    FcSource *largest = NULL;

    for (size_t i = 0; i < guesser->configurations->len; i++) {
        Header header = header_of(guesser->configurations->pdata[i]);
        FcSource *source = realise(guesser, &header);
        if (source && (!largest || source->outline->size > largest->outline->size))
            largest = source;
        g_free(header.path);
    }
    return largest ? largest : made_up_configuration(guesser);
}

static bool is_found(const Guesser *guesser, const FcSource *includer, FcInclude include)
{
    FcSources *sources = guesser->checkout->sources;

    if (include.is_quoted && fc_sources_at(sources, includer->folder, include.name))
        return true;
    for (FcDirs kind = !include.is_quoted; kind < FC_N_DIRS; kind++)
        for (size_t i = 0; i < guesser->given->dirs[kind]->len; i++)
            if (fc_sources_at(sources, guesser->given->dirs[kind]->pdata[i], include.name))
                return true;
    return include.name[0] == '/' ||
           fc_sources_at(sources,
                         include.is_quoted ? guesser->quoted_folder : guesser->angled_folder,
                         include.name);
}

static void supply(const Guesser *guesser, const FcSource *includer, FcInclude include)
{
    const char *inner = fc_path_under(includer->path, guesser->setup->home);
    if (!inner || is_found(guesser, includer, include))
        return;

    bool is_sole = true;
    const Header *header = choose(guesser, inner, include, &is_sole);
    const FcSource *target = header ? realise(guesser, header) : NULL;
    if (!target && is_configuration(include.name) && !fc_is_system_header(include.name))
        target = main_configuration(guesser);
    if (target && !is_found(guesser, includer, include))
        fc_sources_lead(guesser->checkout->sources,
                        !include.is_quoted ? guesser->angled_folder
                        : is_sole          ? guesser->quoted_folder
                                           : includer->folder,
                        include.name, target->path);
}

static void index_path(const Guesser *guesser, const char *path)
{
    Header header = header_of(path);

    if (header.template && is_configuration(header.path) &&
        fc_span_count(fc_span_of_string(path), '/') <= 1)
        g_ptr_array_add(guesser->configurations, (void *)header.template);
    index_header(guesser->by_name, header);
}

/* Autoconf's templates are generated, and so are on disk but in no commit. */
static void index_generated_templates(const Guesser *guesser)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    glob_t found = {0};

    for (const char *c = guesser->setup->home; *c; c++)
        g_string_append_printf(pattern, "%s%c", *c == '/' ? "" : "\\", *c);
    glob(g_string_append(pattern, "/{,*/}*config.h.in")->str, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const FcSource *source = fc_sources_at(guesser->checkout->sources, "/", found.gl_pathv[i]);
        if (source && !source->entry)
            index_path(guesser, fc_path_under(source->path, guesser->setup->home));
    }
    globfree(&found);
}

static void index_submodules(const Guesser *guesser)
{
    g_autoptr(GString) text = fc_tree_read(guesser->setup->tree, ".gitmodules", NULL);
    FcLines lines = {text ? fc_span_of(text) : (FcSpan){0}, 0};

    for (FcSpan line; guesser->setup->reads_disk && fc_lines_next(&lines, &line);) {
        line = fc_span_trim(line);
        g_autofree char *name = fc_span_skip(&line, "path = ") ? fc_span_copy(line) : NULL;
        g_autofree char *inner = name ? fc_tree_resolve(guesser->setup->tree, name) : NULL;
        g_autofree char *folder =
            inner && inner[0] ? fc_path_in(guesser->setup->home, inner) : NULL;
        g_autoptr(FcTree) tree = folder ? fc_tree_of_folder(folder, NULL, NULL, NULL) : NULL;

        for (size_t i = 0; tree && i < tree->entries->len; i++) {
            g_autofree char *path =
                fc_path_in(inner, ((const FcEntry *)tree->entries->pdata[i])->path);
            index_header(guesser->by_name, header_of(path));
        }
    }
}

void fc_guess_missing_files(FcCheckout *checkout, const GPtrArray *cflags)
{
    const FcSourcesSetup *setup = fc_sources_setup(checkout->sources);
    const GPtrArray *all = fc_sources_all(checkout->sources);
    g_autoptr(FcFlags) given = fc_flags_new();
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autofree char *quoted_folder = g_build_filename(setup->home, QUOTED_FOLDER, NULL);
    g_autofree char *angled_folder = g_build_filename(setup->home, ANGLED_FOLDER, NULL);
    g_autoptr(GPtrArray) configurations = g_ptr_array_new();
    Guesser guesser = {checkout,      setup,         given,         by_name,
                       quoted_folder, angled_folder, configurations};

    checkout->guesses = fc_words_new(NULL);
    fc_flags_add(given, (const char *const *)cflags->pdata, cflags->len, ".");
    for (size_t i = 0; i < setup->tree->entries->len; i++)
        index_path(&guesser, ((const FcEntry *)setup->tree->entries->pdata[i])->path);
    index_generated_templates(&guesser);
    index_submodules(&guesser);
    for (size_t i = 0; i < all->len; i++) { /* which grows meanwhile */
        const FcSource *source = all->pdata[i];
        for (size_t k = 0; k < source->outline->includes->len; k++)
            supply(&guesser, source, g_array_index(source->outline->includes, FcInclude, k));
    }
}

static bool has_file(const FcCheckout *checkout, const char *path)
{
    return fc_tree_find(fc_sources_setup(checkout->sources)->tree, path);
}

static bool has_autoconf(const FcCheckout *checkout)
{
    return has_file(checkout, "configure.ac") || has_file(checkout, "configure.in");
}

static bool has_cmake_or_meson(const FcCheckout *checkout)
{
    return has_file(checkout, "CMakeLists.txt") || has_file(checkout, "meson.build");
}

bool fc_guess_has_build(const FcCheckout *checkout)
{
    return has_autoconf(checkout) || has_cmake_or_meson(checkout) ||
           has_file(checkout, "Makefile") || has_file(checkout, "makefile") ||
           has_file(checkout, "configure");
}

const char *fc_guess_guard(const FcCheckout *checkout, const FcSource *source)
{
    const char *guard = source->outline->guard;
    FcSpan name = fc_span_of_string(guard ? guard : "");

    return guard && g_hash_table_contains(checkout->guesses, &name) ? guard : NULL;
}

FcFlags *fc_guess_flags(const FcCheckout *checkout, const char *guard, const GPtrArray *cflags)
{
    const FcSourcesSetup *setup = fc_sources_setup(checkout->sources);
    g_autofree char *quoted_folder = g_build_filename(setup->home, QUOTED_FOLDER, NULL);
    g_autofree char *angled_folder = g_build_filename(setup->home, ANGLED_FOLDER, NULL);
    /* Only Autoconf optimises unless told otherwise. */
    const char *level = has_autoconf(checkout) && !has_cmake_or_meson(checkout) ? "-O2" : "-O0";
    const char *const usual[] = {level,
                                 "-DHAVE_CONFIG_H",
                                 "-D_GNU_SOURCE=1",
                                 "-iquote",
                                 quoted_folder,
                                 "-I",
                                 angled_folder,
                                 "-D",
                                 guard};
    FcFlags *flags = fc_flags_new();

    fc_flags_add(flags, usual, G_N_ELEMENTS(usual) - (guard ? 0 : 2), ".");
    fc_flags_add(flags, (const char *const *)cflags->pdata, cflags->len, ".");
    fc_flags_finish(flags);
    return flags;
}
