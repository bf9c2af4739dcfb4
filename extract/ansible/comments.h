/* libyaml drops comments, so they are found in the text that lies between its scalars. */
#pragma once

#include "extract/ansible/yaml.h"

typedef struct {
    FcArena *arena;
    FcSpan rest;
    size_t line, column; /* of `rest`, counted as libyaml does: from 0, in characters */
    GArray *found;       /* of FcComment */
} FcCommentFinder;

FcCommentFinder fc_comment_finder(FcArena *arena, FcSpan text, GArray *found);

/* Each moves on to a place. The first collects the comments before it. */
void fc_comments_collect(FcCommentFinder *finder, size_t line, size_t column);
void fc_comments_skip(FcCommentFinder *finder, size_t line, size_t column);
