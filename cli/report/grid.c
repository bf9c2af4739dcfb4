#include "cli/report/grid.h"

#include "cli/report/text.h"

typedef struct {
    const char *name;
    glong width;
    bool has_values, is_numeric;
} Column;

struct FcGrid {
    size_t n_columns;
    Column *columns;
    GPtrArray *cells; /* row by row, the header first */
};

static void add_cell(FcGrid *grid, Column *column, char *text)
{
    column->width = MAX(column->width, g_utf8_strlen(text, -1));
    g_ptr_array_add(grid->cells, text);
}

FcGrid *fc_grid_new(const char *const *columns)
{
    FcGrid *grid = g_new(FcGrid, 1);

    grid->n_columns = g_strv_length((char **)columns);
    grid->columns = g_new0(Column, grid->n_columns);
    grid->cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < grid->n_columns; i++) {
        grid->columns[i].name = columns[i];
        add_cell(grid, &grid->columns[i], g_strdup(columns[i]));
    }
    return grid;
}

void fc_grid_free(FcGrid *grid)
{
    g_ptr_array_unref(grid->cells);
    g_free(grid->columns);
    g_free(grid);
}

static const FcValue *find_feature(const FcRecord *record, const char *name)
{
    for (size_t i = 0; i < record->features->len; i++)
        if (g_str_equal(g_array_index(record->features, FcValue, i).name, name))
            return &g_array_index(record->features, FcValue, i);
    return NULL;
}

void fc_grid_add(FcGrid *grid, const FcRecord *record)
{
    for (Column *column = grid->columns; column < grid->columns + grid->n_columns; column++) {
        const FcValue *feature = find_feature(record, column->name);
        const cJSON *field = fc_json_member(record->fields, column->name);
        char *text = feature ? fc_text_of_number(feature->value) : fc_text_of_field(field);

        column->has_values |= !g_str_equal(text, "-");
        column->is_numeric |= feature || cJSON_IsNumber(field);
        add_cell(grid, column, text);
    }
}

void fc_grid_write(const FcGrid *grid, GString *out)
{
    for (size_t first = 0; first < grid->cells->len; first += grid->n_columns) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t i = 0; i < grid->n_columns; i++) {
            const Column *column = &grid->columns[i];
            const char *text = grid->cells->pdata[first + i];
            int padding = (int)(column->width - g_utf8_strlen(text, -1));
            if (column->has_values)
                g_string_append_printf(line, "%*s%s%*s  ", column->is_numeric ? padding : 0, "",
                                       text, column->is_numeric ? 0 : padding, "");
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}
