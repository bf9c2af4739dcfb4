/* libyaml drops comments, so they are found in the text that lies between its scalars. */
#pragma once

#include "extract/ansible/yaml.h"

/* As libyaml counts: from 0, and in characters. */
typedef struct {
    size_t line, column;
} FcYamlMark;

typedef struct {
    FcArena *arena;
    FcSpan rest;
    FcYamlMark at; /* of `rest` */
    const GArray *odd_breaks;
    GArray *found; /* of FcComment */
} FcCommentFinder;

FcCommentFinder fc_comment_finder(FcArena *arena, FcSpan text, const GArray *odd_breaks,
                                  GArray *found);

/* Collects the comments up to the end of a scalar, whose marks take in its anchor and its tag. */
void fc_comments_pass(FcCommentFinder *finder, FcYamlMark start, FcYamlMark end);
void fc_comments_finish(FcCommentFinder *finder);
