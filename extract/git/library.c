#include "extract/git/library.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdbool.h>
#include <zlib.h>

static void *load(G_GNUC_UNUSED void *data)
{
    void *library = dlopen(FC_LIBGIT2, RTLD_LAZY);
    int (*start)(void) = NULL, (*set)(int, ...) = NULL;

    if (!library)
        g_error("%s", dlerror());
    *(void **)&start = dlsym(library, "git_libgit2_init");
    *(void **)&set = dlsym(library, "git_libgit2_opts");
    if (start() < 0)
        g_error("%s cannot start", FC_LIBGIT2);
    set(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    set(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, (size_t)1 << 20);
    /* Sparse and partial checkouts set these, and neither changes how an object is read. */
    set(GIT_OPT_SET_EXTENSIONS, (const char *[]){"worktreeconfig", "partialclone"}, (size_t)2);
    return library;
}

void *fc_git_function(const char *name, void *_Atomic *slot)
{
    static GOnce once = G_ONCE_INIT;
    return *slot = dlsym(g_once(&once, load, NULL), name);
}

/* As it starts, libgit2 parses every certificate on the system with this, which takes as long as
 * analysing a small project. fixcast opens no connection, so it trusts none. */
int mbedtls_x509_crt_parse_file(void *chain, const char *path);

int mbedtls_x509_crt_parse_file(G_GNUC_UNUSED void *chain, G_GNUC_UNUSED const char *path)
{
    return 0;
}

/* Where a loose object is cut off, libgit2 asks zlib for more without end. It calls this instead of
 * zlib's own, and so gets an error. */
int inflate(z_streamp stream, int flush)
{
    static char message[] = "its object is cut off";
    bool has_input = stream->avail_in > 0;
    uInt room = stream->avail_out;
    int code = FC_GIT_CALL(inflate)(stream, flush);

    if (code != Z_BUF_ERROR || has_input || room == 0 || stream->avail_out < room)
        return code;
    stream->msg = message;
    return Z_DATA_ERROR;
}
