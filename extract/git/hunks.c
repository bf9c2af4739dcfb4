#include "extract/git/hunks.h"

#include "extract/git/blob.h"
#include "extract/git/parallel.h"
#include "extract/source/code_lines.h"

/* Equal lines kept on each side of a change, over which a hunk can slide to its best place. */
enum { MARGIN = 24, BLOCK = 256 };

typedef struct {
    FcHistory *history;
    guint32 *order; /* of the links */
    bool traces;
} Measurer;

static guint32 count_lines(FcSpan text)
{
    bool has_open_end = text.end > text.start && text.end[-1] != '\n';
    return (guint32)fc_span_count(text, '\n') + has_open_end;
}

/* Most commits change a small part of a file, and the diff need not read the rest. Gives the number
 * of lines cut from the start. */
static guint32 cut_common_ends(FcSpan *old, FcSpan *new)
{
    size_t shorter = MIN(fc_span_length(*old), fc_span_length(*new)), head = 0, tail = 0;

    while (head + BLOCK <= shorter && memcmp(old->start + head, new->start + head, BLOCK) == 0)
        head += BLOCK;
    while (head + tail + BLOCK <= shorter &&
           memcmp(old->end - tail - BLOCK, new->end - tail - BLOCK, BLOCK) == 0)
        tail += BLOCK;
    for (int n_lines = 0; head > 0 && n_lines < MARGIN;) {
        head--;
        n_lines += head > 0 && old->start[head - 1] == '\n';
    }
    for (int n_lines = 0; tail > 0 && n_lines < MARGIN; tail--)
        n_lines += *(old->end - tail) == '\n';

    guint32 n_cut = count_lines((FcSpan){old->start, old->start + head});
    *old = (FcSpan){old->start + head, old->end - tail};
    *new = (FcSpan){new->start + head, new->end - tail};
    return n_cut;
}

typedef struct {
    GArray *hunks;
    guint32 offset;
} Collector;

/* Git numbers an empty side by the line before it. */
static int collect(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *found,
                   void *data)
{
    const Collector *collector = data;
    FcHunk hunk = {collector->offset + (guint32)(found->old_start - (found->old_lines > 0)),
                   (guint32)found->old_lines,
                   collector->offset + (guint32)(found->new_start - (found->new_lines > 0)),
                   (guint32)found->new_lines};

    g_array_append_val(collector->hunks, hunk);
    return 0;
}

static GArray *diff(FcSpan old, FcSpan new, guint32 offset, guint32 flags)
{
    Collector collector = {g_array_new(false, false, sizeof(FcHunk)), offset};
    git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION,
        .flags = flags | GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC,
    };

    if (git_diff_buffers(old.start, fc_span_length(old), NULL, new.start, fc_span_length(new), NULL,
                         &options, NULL, NULL, collect, NULL, &collector) != 0)
        g_clear_pointer(&collector.hunks, g_array_unref);
    return collector.hunks;
}

static GArray *removed_code(const GArray *hunks, const char *path, FcSpan old)
{
    GArray *removed = g_array_new(false, false, sizeof(guint32));
    FcCodeLines lines = fc_code_lines(path, old);
    const FcHunk *hunk = &g_array_index(hunks, FcHunk, 0), *end = hunk + hunks->len;

    for (FcSpan text; hunk < end && fc_code_lines_next(&lines, &text);) {
        guint32 line = (guint32)lines.lines.number - 1;
        while (hunk < end && line >= hunk->old_start + hunk->old_count)
            hunk++;
        if (hunk < end && line >= hunk->old_start)
            g_array_append_val(removed, line);
    }
    return removed;
}

static bool measure(const Measurer *measurer, FcLink *link, FcSpan old, FcSpan new)
{
    const FcHistory *history = measurer->history;
    const FcVersion *version = &history->versions[link->to];
    FcSpan whole_old = old;
    guint32 offset = cut_common_ends(&old, &new);
    g_autoptr(GArray) hunks = diff(old, new, offset, 0);

    if (!hunks)
        return false;
    link->n_hunks = hunks->len;
    for (size_t i = 0; i < hunks->len; i++) {
        link->added += g_array_index(hunks, FcHunk, i).new_count;
        link->deleted += g_array_index(hunks, FcHunk, i).old_count;
    }
    if (!measurer->traces)
        return true;
    if (link->deleted > 0 && link->is_to_first_parent && history->commits[version->commit].is_fix)
        link->blamed = removed_code(hunks, version->path, whole_old);
    link->rewrites = link->added > 0 && link->deleted > 0
                         ? diff(old, new, offset, GIT_DIFF_IGNORE_WHITESPACE)
                         : g_steal_pointer(&hunks);
    return link->rewrites != NULL;
}

static bool measure_run(git_repository *repository, size_t first, size_t end, void *data,
                        GError **error)
{
    const Measurer *measurer = data;
    const FcHistory *history = measurer->history;
    g_autoptr(git_blob) kept = NULL; /* a link's old text is most often the next one's new text */
    FcSpan old = {0}, new = {0};

    for (size_t i = first; i < end; i++) {
        FcLink *link = &history->links[measurer->order[i]];
        const git_oid *id = &history->versions[link->to].blob;
        const char *path = history->versions[link->to].path;

        if (link->from != FC_NONE && git_oid_equal(id, &history->versions[link->from].blob))
            continue;
        new = old;
        g_autoptr(git_blob) blob = kept && git_oid_equal(id, git_blob_id(kept))
                                       ? g_steal_pointer(&kept)
                                       : fc_blob_read(repository, id, path, &new, error);
        if (!blob)
            return false;
        if (link->from == FC_NONE) {
            link->added = count_lines(new);
            link->n_hunks = link->added > 0;
            continue;
        }
        git_blob_free(kept);
        kept = fc_blob_read(repository, &history->versions[link->from].blob, path, &old, error);
        if (!kept)
            return false;
        if (!measure(measurer, link, old, new))
            return fc_fail(error, path, 0,
                           "a version of this file is too large to compare\n--exclude it.");
    }
    return true;
}

/* By file, and newest first, as a pack's deltas run. */
static int compare_links(const void *first, const void *second, void *data)
{
    const FcHistory *history = data;
    guint32 a = *(const guint32 *)first, b = *(const guint32 *)second;
    guint32 a_file = history->versions[history->links[a].to].file;
    guint32 b_file = history->versions[history->links[b].to].file;

    return a_file != b_file ? (a_file > b_file) - (a_file < b_file) : (a < b) - (a > b);
}

/* A merge can make one file from two, so a wanted version's sources are measured too. */
static guint32 choose_links(FcHistory *history, const bool *is_wanted, guint32 *chosen)
{
    guint32 n = 0;

    for (guint32 i = history->n_links; i-- > 0;) {
        const FcLink *link = &history->links[i];
        FcVersion *version = &history->versions[link->to];
        version->is_measured |= is_wanted[version->file];
        if (!version->is_measured)
            continue;
        chosen[n++] = i;
        if (link->from != FC_NONE)
            history->versions[link->from].is_measured = true;
    }
    return n;
}

bool fc_history_measure(FcHistory *history, const bool *is_wanted, bool traces, FcProgress progress,
                        GError **error)
{
    g_autofree guint32 *order = g_new(guint32, history->n_links + 1);
    guint32 n = choose_links(history, is_wanted, order);

    qsort_r(order, n, sizeof *order, compare_links, history);
    if (!fc_git_run(history->repository, n, measure_run, &(Measurer){history, order, traces},
                    progress, error))
        return false;
    for (size_t i = 0; i < history->n_links; i++) {
        const FcLink *link = &history->links[i];
        guint32 before = link->from == FC_NONE ? 0 : history->versions[link->from].n_lines;
        if (history->versions[link->to].is_measured)
            history->versions[link->to].n_lines = before + link->added - link->deleted;
    }
    return true;
}
