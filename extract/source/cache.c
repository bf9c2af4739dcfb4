#include "extract/source/cache.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

enum { WAIT_MILLISECONDS = 2000 };

struct FcCache {
    char *path;
    sqlite3 *database; /* NULL if it cannot be opened */
    sqlite3_stmt *select;
    GHashTable *pending; /* FcDigest -> GBytes */
    bool is_damaged;
};

static bool check(FcCache *cache, int code)
{
    cache->is_damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
    return code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE;
}

static bool run(FcCache *cache, const char *sql)
{
    return check(cache, sqlite3_exec(cache->database, sql, NULL, NULL, NULL));
}

static void disconnect(FcCache *cache)
{
    g_clear_pointer(&cache->select, sqlite3_finalize);
    g_clear_pointer(&cache->database, sqlite3_close);
}

/* Each value has a checksum, so nothing need wait for the disk, and a network file system's weak
 * locks can cost only time. The journal is not WAL, which needs all its users on one machine. */
static void connect_to_file(FcCache *cache)
{
    if (sqlite3_open(cache->path, &cache->database) != SQLITE_OK ||
        sqlite3_busy_timeout(cache->database, WAIT_MILLISECONDS) != SQLITE_OK ||
        !run(cache, "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;"
                    "CREATE TABLE IF NOT EXISTS answers (key BLOB UNIQUE, sum INT, value BLOB)") ||
        !check(cache,
               sqlite3_prepare_v2(cache->database, "SELECT sum, value FROM answers WHERE key = ?",
                                  -1, &cache->select, NULL)))
        disconnect(cache);
}

FcCache *fc_cache_open(const char *folder)
{
    FcCache *cache = g_new0(FcCache, 1);

    cache->path = g_build_filename(folder, "parses.sqlite", NULL);
    cache->pending = g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free,
                                           (GDestroyNotify)g_bytes_unref);
    g_mkdir_with_parents(folder, 0700);
    connect_to_file(cache);
    return cache;
}

void fc_cache_free(FcCache *cache)
{
    fc_cache_flush(cache);
    disconnect(cache);
    g_hash_table_unref(cache->pending);
    g_free(cache->path);
    g_free(cache);
}

static sqlite3_int64 sum_of(FcDigest key, const char *value, size_t size)
{
    return (sqlite3_int64)fc_digest_join(key, fc_digest_of((FcSpan){value, value + size})).low;
}

GString *fc_cache_get(FcCache *cache, FcDigest key)
{
    GString *value = NULL;

    if (!cache->select)
        return NULL;
    sqlite3_bind_blob(cache->select, 1, &key, sizeof key, SQLITE_STATIC);
    int code = sqlite3_step(cache->select);
    if (code == SQLITE_ROW) {
        const char *bytes = sqlite3_column_blob(cache->select, 1);
        int size = sqlite3_column_bytes(cache->select, 1);
        if (bytes && sqlite3_column_int64(cache->select, 0) == sum_of(key, bytes, (size_t)size))
            value = g_string_new_len(bytes, size);
    }
    sqlite3_reset(cache->select);
    if (!check(cache, code))
        disconnect(cache); /* or every further key would wait for the same lock */
    return value;
}

void fc_cache_put(FcCache *cache, FcDigest key, const GString *value)
{
    g_hash_table_insert(cache->pending, g_memdup2(&key, sizeof key),
                        g_bytes_new(value->str, value->len));
}

static bool insert_pending(FcCache *cache)
{
    sqlite3_stmt *insert = NULL;
    GHashTableIter pending;
    void *key = NULL, *value = NULL;
    bool is_sound =
        check(cache, sqlite3_prepare_v2(cache->database, "REPLACE INTO answers VALUES (?, ?, ?)",
                                        -1, &insert, NULL));

    g_hash_table_iter_init(&pending, cache->pending);
    while (is_sound && g_hash_table_iter_next(&pending, &key, &value)) {
        size_t size = 0;
        const char *bytes = g_bytes_get_data(value, &size);
        sqlite3_bind_blob(insert, 1, key, sizeof(FcDigest), SQLITE_STATIC);
        sqlite3_bind_int64(insert, 2, sum_of(*(FcDigest *)key, bytes, size));
        sqlite3_bind_blob64(insert, 3, bytes, size, SQLITE_STATIC);
        is_sound = check(cache, sqlite3_step(insert));
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    return is_sound;
}

/* The older half goes. Its pages are used again, so the file's own size says nothing. */
static bool make_room(FcCache *cache)
{
    g_autofree char *sql = g_strdup_printf(
        "DELETE FROM answers WHERE rowid <= (SELECT ((SELECT min(rowid) FROM answers) + "
        "(SELECT max(rowid) FROM answers)) / 2 FROM pragma_page_count, pragma_freelist_count, "
        "pragma_page_size WHERE (page_count - freelist_count) * page_size >> 20 >= %d)",
        FC_CACHE_MAX_MIB);
    return run(cache, sql);
}

static void write_pending(FcCache *cache)
{
    if (run(cache, "BEGIN IMMEDIATE") &&
        !(make_room(cache) && insert_pending(cache) && run(cache, "COMMIT")))
        sqlite3_exec(cache->database, "ROLLBACK", NULL, NULL, NULL);
}

void fc_cache_flush(FcCache *cache)
{
    if (cache->database && g_hash_table_size(cache->pending) > 0)
        write_pending(cache);
    if (cache->is_damaged) {
        disconnect(cache);
        g_unlink(cache->path);
        connect_to_file(cache);
        if (cache->database)
            write_pending(cache);
        cache->is_damaged = false;
    }
    g_hash_table_remove_all(cache->pending);
}
