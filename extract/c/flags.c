#include "extract/c/flags.h"

#include "extract/source/file.h"

static const char *const dirs_options[FC_N_DIRS] = {"-iquote", "-I", "-isystem", "-idirafter"};
static const char *const libc_dirs[] = {"/usr/local/include", ("/usr/include/" FC_MULTIARCH),
                                        "/usr/include"};

FcFlags *fc_flags_new(void)
{
    FcFlags *flags = g_new0(FcFlags, 1);

    flags->language = g_ptr_array_new();
    flags->macros = g_ptr_array_new();
    flags->forced = g_ptr_array_new();
    for (FcDirs kind = 0; kind < FC_N_DIRS; kind++)
        flags->dirs[kind] = g_ptr_array_new();
    return flags;
}

void fc_flags_free(FcFlags *flags)
{
    g_ptr_array_unref(flags->language);
    g_ptr_array_unref(flags->macros);
    g_ptr_array_unref(flags->forced);
    for (FcDirs kind = 0; kind < FC_N_DIRS; kind++)
        g_ptr_array_unref(flags->dirs[kind]);
    g_free(flags);
}

const char *fc_dirs_option(FcDirs kind)
{
    return dirs_options[kind];
}

/* One unknown value of -std= or --target= fails a whole parse, so these are spelled out. */
static void *compile_allowlist(G_GNUC_UNUSED void *data)
{
    return g_regex_new(
        "^(-O([0-3sgz]|fast)?|-ansi|-pthread|-trigraphs|-undef|-m(32|64)"
        "|--?std=((c|gnu)(89|90|99|9x|11|1x|17|18|2x|23)|iso9899:(1990|199409|1999|2011|2017|2018))"
        "|-m(no-)?(mmx|sse[23]?|ssse3|sse4(\\.[12])?|avx2?|avx512(f|bw|cd|dq|vl|vbmi2?)|aes|pclmul"
        "|sha|fma|f16c|bmi2?|popcnt|lzcnt)|-march=(native|x86-64(-v[234])?|core2|nehalem|haswell|"
        "skylake|znver[1-4])"
        "|--target=(x86_64|i[3-6]86|aarch64|arm\\w*|thumb\\w*|riscv(32|64)|wasm32)(-[\\w.]+)*"
        "|-f(no-)?((un)?signed-char|short-(enums|wchar)|ms-extensions|gnu89-inline|asm|blocks"
        "|fast-math|pic|PIC|pie|PIE|exceptions)|-ffreestanding|-fopenmp)$",
        G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

static bool is_language_flag(const char *word)
{
    static GOnce once = G_ONCE_INIT;
    return word[0] == '-' && word[1] != 'W' &&
           g_regex_match(g_once(&once, compile_allowlist, NULL), word, 0, NULL);
}

typedef struct {
    const char *const *next, *const *end;
} Words;

/* The value of either option, joined to it or in the next word. `other` may be NULL. */
static const char *take_value(Words *words, const char *word, const char *option, const char *other)
{
    if (!g_str_has_prefix(word, option))
        return other ? take_value(words, word, other, NULL) : NULL;
    word += strlen(option);
    if (word[0])
        return word + (word[0] == '=' && option[1] == '-');
    return words->next < words->end ? *words->next++ : NULL;
}

static void add_interned(GPtrArray *list, const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    g_ptr_array_add(list, (void *)g_intern_string(text));
}

/* Links are followed, since a build may know the project under another name. */
static const char *place_of(const char *name, const char *folder)
{
    g_autofree char *path = fc_path_in(folder, name), *real = realpath(path, NULL);
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    return g_intern_string(real ? real : plain);
}

static bool take_path(FcFlags *flags, Words *words, const char *word, const char *folder)
{
    for (FcDirs kind = 0; kind < FC_N_DIRS; kind++) {
        const char *name = take_value(words, word, dirs_options[kind], NULL);
        if (name) {
            g_ptr_array_add(flags->dirs[kind], (void *)place_of(name, folder));
            return true;
        }
    }
    const char *forced = take_value(words, word, "-include", "-imacros");
    const char *root = take_value(words, word, "--sysroot", "-isysroot");
    if (forced)
        add_interned(flags->forced,
                     fc_is_file(place_of(forced, folder)) ? place_of(forced, folder) : forced, "");
    if (root)
        flags->sysroot = place_of(root, folder);
    return forced || root;
}

static void add_word(FcFlags *flags, Words *words, const char *word, const char *folder)
{
    const char *macro = take_value(words, word, "-D", "-U");

    if (macro)
        add_interned(flags->macros, word[1] == 'D' ? "-D" : "-U", macro);
    else if (g_str_equal(word, "-include-pch") || g_str_has_prefix(word, "-X"))
        words->next += words->next < words->end; /* another program's word follows */
    else if (g_str_equal(word, "-nostdinc"))
        flags->skips_libc = true;
    else if (!take_path(flags, words, word, folder) && is_language_flag(word))
        add_interned(flags->language, word, "");
}

/* The words of @FILE pass the same allowlist. It may not name another such file. */
static void add_response_file(FcFlags *flags, const char *name, const char *folder)
{
    g_autoptr(GString) text = fc_read_file(place_of(name, folder), NULL);
    g_auto(GStrv) words = NULL;

    if (!text || !g_shell_parse_argv(text->str, NULL, &words, NULL))
        return;
    for (Words rest = {(const char *const *)words,
                       (const char *const *)words + g_strv_length(words)};
         rest.next < rest.end;)
        add_word(flags, &rest, *rest.next++, folder);
}

void fc_flags_add(FcFlags *flags, const char *const *words, size_t n_words, const char *folder)
{
    for (Words rest = {words, words + n_words}; rest.next < rest.end;) {
        const char *word = *rest.next++;
        if (g_str_has_prefix(word, "-Wp,")) {
            g_auto(GStrv) inner = g_strsplit(word + strlen("-Wp,"), ",", -1);
            fc_flags_add(flags, (const char *const *)inner, g_strv_length(inner), folder);
        } else if (word[0] == '@') {
            add_response_file(flags, word + 1, folder);
        } else if (g_str_equal(word, "-target") && rest.next < rest.end) {
            g_autofree char *joined = g_strconcat("--target=", *rest.next++, NULL);
            add_word(flags, &rest, joined, folder);
        } else {
            add_word(flags, &rest, word, folder);
        }
    }
}

static FcDigest digest_list(FcDigest digest, const GPtrArray *list)
{
    for (size_t i = 0; i < list->len; i++)
        digest = fc_digest_with(digest, list->pdata[i]);
    return fc_digest_with(digest, "");
}

static void add_from_environment(GPtrArray *dirs, const char *variable)
{
    g_auto(GStrv) folders = g_strsplit(g_getenv(variable) ? g_getenv(variable) : "", ":", -1);

    for (char **folder = folders; *folder; folder++)
        g_ptr_array_add(dirs, (void *)place_of(*folder, "."));
}

void fc_flags_finish(FcFlags *flags)
{
    add_from_environment(flags->dirs[FC_DIRS_PLAIN], "CPATH");
    add_from_environment(flags->dirs[FC_DIRS_SYSTEM], "C_INCLUDE_PATH");
    add_interned(flags->dirs[FC_DIRS_SYSTEM], FC_CLANG_HEADERS, "");
    for (size_t i = 0; i < G_N_ELEMENTS(libc_dirs) && !flags->skips_libc; i++)
        add_interned(flags->dirs[FC_DIRS_SYSTEM],
                     flags->sysroot && flags->sysroot[1] ? flags->sysroot : "", libc_dirs[i]);

    for (FcDirs kind = 0; kind < FC_N_DIRS; kind++)
        flags->dirs_digest = digest_list(flags->dirs_digest, flags->dirs[kind]);
    flags->digest = digest_list(digest_list(flags->dirs_digest, flags->language), flags->macros);
    flags->digest = digest_list(flags->digest, flags->forced);
}

bool fc_is_system_header(const char *name)
{
    for (size_t i = 0; i <= G_N_ELEMENTS(libc_dirs); i++) {
        g_autofree char *path =
            g_build_filename(i == 0 ? FC_CLANG_HEADERS : libc_dirs[i - 1], name, NULL);
        if (fc_is_file(path))
            return true;
    }
    return false;
}

bool fc_is_standard_header(const char *name)
{
    /* clang-format off */
    static const char *const names[] = {
        "arpa/inet.h", "ctype.h", "dirent.h", "dlfcn.h", "errno.h", "fcntl.h", "inttypes.h",
        "limits.h", "locale.h", "math.h", "netdb.h", "netinet/in.h", "netinet/tcp.h", "poll.h",
        "pthread.h", "sched.h", "setjmp.h", "signal.h", "stdint.h", "stdio.h", "stdlib.h",
        "string.h", "strings.h", "sys/mman.h", "sys/resource.h", "sys/select.h", "sys/socket.h",
        "sys/stat.h", "sys/time.h", "sys/types.h", "sys/uio.h", "sys/un.h", "sys/wait.h", "time.h",
        "unistd.h", "wchar.h", "wctype.h", NULL,
    };
    /* clang-format on */
    return g_strv_contains(names, name);
}

bool fc_is_libc_header(const char *name)
{
    /* clang-format off */
    static const char *const others[] = {
        "alloca.h", "assert.h", "endian.h", "err.h", "error.h", "float.h", "fnmatch.h", "getopt.h",
        "glob.h", "grp.h", "iconv.h", "langinfo.h", "libintl.h", "malloc.h", "memory.h", "pwd.h",
        "regex.h", "search.h", "stdarg.h", "stdatomic.h", "stdbool.h", "stddef.h", "syslog.h",
        "termios.h", "utime.h", NULL,
    };
    /* clang-format on */
    return fc_is_standard_header(name) || g_strv_contains(others, name) ||
           g_str_has_prefix(name, "sys/");
}
