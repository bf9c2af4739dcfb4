#include "extract/c/shape.h"

const char *fc_numbering_name(FcNumbering numbering)
{
    return numbering == FC_NUMBERING_GAPPED ? "gapped" : "dense";
}

char *fc_shape_in(const char *shape, FcCil cil)
{
    return g_strdelimit(g_strdup(shape), "a", cil == FC_CIL_RELEASED ? 'A' : 'a');
}

static bool is_mutable(char node)
{
    return g_ascii_isupper(node);
}

/* Pre-order, and every node uses up a number. */
static void number_gapped(const char *shape, GArray *ids, int *next_id)
{
    for (; *shape; shape++) {
        if (g_ascii_isalpha(*shape)) {
            int id = *next_id * is_mutable(*shape);
            *next_id += *shape != 'a';
            g_array_append_val(ids, id);
        }
    }
}

/* A list's mutable nodes are numbered when the list closes, and so after all lists within it. */
static void number_dense(const char *shape, GArray *ids, int *next_id)
{
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(guint));
    g_autoptr(GArray) list_starts = g_array_new(false, true, sizeof(guint));

    g_array_set_size(list_starts, 1);
    for (;; shape++) {
        if (g_ascii_isalpha(*shape)) {
            if (is_mutable(*shape))
                g_array_append_val(waiting, ids->len);
            g_array_set_size(ids, ids->len + 1);
        } else if (*shape == '(') {
            g_array_append_val(list_starts, waiting->len);
        } else {
            guint start = g_array_index(list_starts, guint, list_starts->len - 1);
            for (guint i = start; i < waiting->len; i++)
                g_array_index(ids, int, g_array_index(waiting, guint, i)) = (*next_id)++;
            g_array_set_size(waiting, start);
            g_array_set_size(list_starts, list_starts->len - (*shape == ')'));
            if (!*shape)
                return;
        }
    }
}

GArray *fc_shape_number(const char *shape, FcNumbering numbering, int *next_id)
{
    GArray *ids = g_array_new(false, true, sizeof(int));
    (numbering == FC_NUMBERING_GAPPED ? number_gapped : number_dense)(shape, ids, next_id);
    return ids;
}

int fc_shape_count_statements(const char *shape)
{
    int n = 0;
    for (; *shape; shape++)
        n += is_mutable(*shape);
    return n;
}

void fc_shape_count(const char *shape, int counts[FC_N_COUNTS])
{
    static const char counted[] = "RgbcILsAC";

    memset(counts, 0, FC_N_COUNTS * sizeof *counts);
    for (; *shape; shape++) {
        const char *match = strchr(counted, *shape);
        if (match)
            counts[match - counted]++;
    }
}
