/* Blame would walk back through history for each fix. Here each version hands the origins of its
 * lines on to the next, and they are dropped once no later version needs them. */
#include "extract/git/szz.h"

/* Of two parents that hold a line, the first accounts for it. */
static void hand_on(guint32 *origins, const guint32 *old, guint32 n)
{
    for (guint32 i = 0; i < n; i++)
        origins[i] = origins[i] == FC_NONE ? old[i] : origins[i];
}

/* A commit that blame ignores rewrote lines without changing them: they keep their origins, matched
 * by their place in the hunk. */
static void hand_on_rewritten(guint32 *origins, const guint32 *old, const FcHunk *hunk)
{
    for (guint64 i = 0; i < hunk->new_count && hunk->old_count > 0; i++)
        hand_on(origins + hunk->new_start + i,
                old + hunk->old_start + i * hunk->old_count / hunk->new_count, 1);
}

static void follow_link(const FcHistory *history, const FcLink *link, const guint32 *old,
                        guint32 *origins)
{
    const FcVersion *version = &history->versions[link->to];
    guint32 old_line = 0, new_line = 0;

    for (size_t i = 0; link->rewrites && i < link->rewrites->len; i++) {
        const FcHunk *hunk = &g_array_index(link->rewrites, FcHunk, i);
        hand_on(origins + new_line, old + old_line, hunk->new_start - new_line);
        if (history->commits[version->commit].is_ignored)
            hand_on_rewritten(origins, old, hunk);
        old_line = hunk->old_start + hunk->old_count;
        new_line = hunk->new_start + hunk->new_count;
    }
    hand_on(origins + new_line, old + old_line, version->n_lines - new_line);
}

static void add_defect(GArray *defects, const FcLink *link, const guint32 *old)
{
    FcDefect defect = {FC_NONE, link->to};

    for (size_t i = 0; link->blamed && i < link->blamed->len; i++)
        defect.origin = MIN(defect.origin, old[g_array_index(link->blamed, guint32, i)]);
    if (defect.origin != FC_NONE)
        g_array_append_val(defects, defect);
}

GArray *fc_history_defects(const FcHistory *history)
{
    GArray *defects = g_array_new(false, false, sizeof(FcDefect));
    g_autofree guint32 **origins = g_new0(guint32 *, history->n_versions + 1);
    g_autofree guint32 *n_heirs = g_new0(guint32, history->n_versions + 1);

    for (size_t i = 0; i < history->n_links; i++)
        if (history->links[i].from != FC_NONE &&
            history->versions[history->links[i].to].is_measured)
            n_heirs[history->links[i].from]++;
    for (guint32 i = 0; i < history->n_versions; i++) {
        const FcVersion *version = &history->versions[i];
        if (!version->is_measured)
            continue;

        guint32 *own = fc_nones_new(version->n_lines);
        for (guint32 k = 0; k < version->n_links; k++) {
            const FcLink *link = &history->links[version->first_link + k];
            if (link->from == FC_NONE)
                continue;
            follow_link(history, link, origins[link->from], own);
            add_defect(defects, link, origins[link->from]);
            if (--n_heirs[link->from] == 0)
                g_free(origins[link->from]);
        }
        for (guint32 line = 0; line < version->n_lines; line++)
            own[line] = MIN(own[line], i);
        if (n_heirs[i] > 0)
            origins[i] = own;
        else
            g_free(own);
    }
    return defects;
}
