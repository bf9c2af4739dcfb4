#include "extract/c/setting.h"

#include "extract/c/flags.h"

#include <dlfcn.h>

typedef struct {
    const char *pattern, *value;
} Rule;

/* The first that matches holds. */
static const Rule rules[] = {
    {"^(STDC_HEADERS|TIME_WITH_SYS_TIME|PROTOTYPES|_GNU_SOURCE|MAJOR_IN_SYSMACROS)$", "1"},
    {"^_", NULL},
    {"^RETSIGTYPE$", "void"},
    {"SIZEOF_(UNSIGNED_)?CHAR$", "1"},
    {"SIZEOF_((UNSIGNED_|SIGNED_)?SHORT|U?INT16_T)$", "2"},
    {"SIZEOF_((UNSIGNED_|SIGNED_)?INT|FLOAT|U?INT32_T|[UGP]ID_T|WCHAR_T|SOCKLEN_T)$", "4"},
    {"SIZEOF_(LONG_DOUBLE|_*U?INT128(_T)?)$", "16"},
    {"SIZEOF_", G_STRINGIFY(__SIZEOF_POINTER__)},
    {"HAVE_(_*BUILTIN_|BUNDLED_|(FUNC_|VAR_)?ATTRIBUTE|_*ATTRIBUTE_|ASM_GOTO|TYPEOF|INLINE|_BOOL$)",
     "1"},
    {"HAVE_(LONG_LONG|UNSIGNED_LONG_LONG|LONG_DOUBLE|IEEEFP$|IPV6|TM_GMTOFF|TM_ZONE|ALLOCA$"
     "|(U_?)?INT(8|16|32|64|MAX|PTR)_T$|(S?SIZE|PTRDIFF|OFF|PID|MODE|SOCKLEN|SIGINFO|SIG_ATOMIC"
     "|WCHAR|MBSTATE|SA_FAMILY|IN_ADDR|IN_PORT)_T$|(STRUCT_)?(SOCKADDR_(STORAGE|IN6|UN)|TIMESPEC"
     "|TIMEVAL|ADDRINFO|FLOCK)$|STRUCT_STAT_ST_(BLKSIZE|BLOCKS|RDEV|[AMC]TIM)$|STRUCT_TM_TM_"
     "|(C99_)?VA_COPY$|SIGSETJMP$)",
     "1"},
    {"HAVE_", NULL},
    {"UINT8_T$", "unsigned char"},
    {"UINT16_T$", "unsigned short"},
    {"UINT32_T$", "unsigned int"},
    {"(UINT64|_SIZE)_T$", "unsigned long"},
    {"INT8_T$", "signed char"},
    {"INT16_T$", "short"},
    {"INT32_T$", "int"},
    {"(INT64|SSIZE|PTRDIFF)_T$", "long"},
    {"((MAJOR|MINOR|MICRO|PATCH)(_VERSION|_?LEVEL)?|_ID|_NUM(BER)?)$", "1"},
    {"(^PACKAGE|VERSION|_NAME|_STRING|DIR|_PATH|_URL|_FORMAT|PREFIX|SUFFIX|UNAME|_OS|_COMMAND"
     "|_SYSTEM|_EXT)$|^PACKAGE_",
     "\"\""},
    {"ALIGNMENT$", "8"},
    {"_SUPPORT(ED)?$", "1"},
};

static void *compile_rules(G_GNUC_UNUSED void *data)
{
    GRegex **patterns = g_new(GRegex *, G_N_ELEMENTS(rules));
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        patterns[i] = g_regex_new(rules[i].pattern, G_REGEX_RAW, 0, NULL);
    return (void *)patterns;
}

/* Each underscore of SYS_TIME may be a slash, or itself. */
static bool finds_header(char *name, char *from)
{
    char *gap = strchr(from, '_');
    if (!gap)
        return fc_is_system_header(name);
    *gap = '/';
    if (finds_header(name, gap + 1))
        return true;
    *gap = '_';
    return finds_header(name, gap + 1);
}

/* A function or variable of the C library, which this program has loaded itself. */
static bool is_in_libc(const char *name)
{
    static const char *const libraries[] = {"libc.so.6", "libm.so.6"};
    bool is_found = false;

    for (size_t i = 0; i < G_N_ELEMENTS(libraries) && !is_found; i++) {
        void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
        is_found = library && dlsym(library, name);
        if (library)
            dlclose(library);
    }
    return is_found;
}

/* HAVE_SYS_TIME_H, HAVE_LIBZ, HAVE_MMAP or HAVE_DECL_OPTARG, perhaps after the project's own
 * prefix. */
static bool is_present(const char *name)
{
    enum { MAX_GAPS = 5 };
    const char *have = strstr(name, "HAVE_");
    g_autofree char *thing = g_ascii_strdown(have ? have + strlen("HAVE_") : "", -1);
    FcSpan symbol = fc_span_of_string(thing);

    if (g_str_has_suffix(thing, "_h")) {
        thing[strlen(thing) - 2] = '.';
        return fc_span_count(symbol, '_') <= MAX_GAPS && finds_header(thing, thing);
    }
    g_autofree char *library = g_strconcat("/usr/lib/" FC_MULTIARCH "/", thing, ".so", NULL);
    if (fc_span_starts(symbol, "lib") && g_file_test(library, G_FILE_TEST_EXISTS))
        return true;
    fc_span_skip(&symbol, "decl_");
    return have && is_in_libc(symbol.start);
}

char *fc_setting_value(const char *name, bool needs_value)
{
    static GOnce once = G_ONCE_INIT;
    GRegex *const *patterns = g_once(&once, compile_rules, NULL);
    const char *value = is_present(name) ? "1" : NULL;

    for (size_t i = 0; !value && i < G_N_ELEMENTS(rules); i++)
        if (g_regex_match(patterns[i], name, 0, NULL)) {
            value = rules[i].value;
            break;
        }
    /* Autoconf always defines these. */
    return g_strdup(value ? value : needs_value || strstr(name, "HAVE_DECL_") ? "0" : NULL);
}

bool fc_setting_is_certain(const char *name)
{
    return (name[0] == '_' && !g_str_has_prefix(name, "__OPTIMIZE")) || g_ascii_islower(name[0]) ||
           strstr(name, "SIZEOF_") || strstr(name, "WIN32") || strstr(name, "BIGENDIAN") ||
           g_str_equal(name, "HAVE_CONFIG_H");
}
