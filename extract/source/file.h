/* Reading input files. */
#pragma once

#include "corpus/diagnostic.h"
#include "extract/source/span.h"

#include <dirent.h>

enum { FC_MAX_FILE_MIB = 2047 };

/* A file that the user named. It may be a pipe, or "-" for standard input. */
GString *fc_read_input(const char *path, GError **error);

/* A file that another file named. It must be a regular one, so that nothing blocks. */
GString *fc_read_file(const char *path, GError **error);

/* Says that it is past FC_MAX_FILE_MIB, and gives NULL. */
GString *fc_refuse_large_file(const char *path, GError **error);

/* Up to `size` bytes from the start of a regular file. Empty if it cannot be read. */
FcSpan fc_read_head(const char *path, char *buffer, size_t size);

/* Whether the name ends in .c or .i. */
bool fc_is_c_name(const char *name);

/* Whether the name is that of a C file, a header, or a fragment that one includes. */
bool fc_is_c_or_header(const char *path);

bool fc_is_file(const char *path);
bool fc_is_folder(const char *path);

/* `name` as a program running in `folder` would find it, with no needless "./". */
char *fc_path_in(const char *folder, const char *name);

/* What follows the last slash, lent. */
const char *fc_base_name(const char *path);

/* What follows `folder` in `path`, with no slash first; NULL if the path lies elsewhere. */
const char *fc_path_under(const char *path, const char *folder);

/* DT_DIR, DT_LNK and so on. GDir would cost a stat for each of tens of thousands of files. */
unsigned fc_entry_type(const char *folder, const struct dirent *entry);

/* The names in a folder, each list sorted. Hidden folders and links to folders are left out. */
typedef struct {
    GPtrArray *files;
    GPtrArray *folders;
} FcListing;

bool fc_list_folder(const char *path, FcListing *listing, GError **error);
void fc_listing_clear(FcListing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcListing, fc_listing_clear)
