#include "extract/ansible/premises.h"

#include "extract/ansible/vocabulary.h"

enum { MAX_STEPS = 10000, MAX_DEPTH = 50 };

/* That an expression is true, or is false. */
typedef struct {
    const FcJinja *node;
    bool holds;
} Claim;

static bool is_call_of(const FcJinja *node, FcJinjaKind kind, const char *names)
{
    return node->kind == kind && fc_is_among(node->text, names);
}

static bool are_same(const FcJinja *one, const FcJinja *other, int depth)
{
    if (depth > MAX_DEPTH || one->kind != other->kind || one->kind == FC_JINJA_OTHER ||
        !g_str_equal(one->text, other->text))
        return false;
    for (one = one->first, other = other->first; one && other; one = one->next, other = other->next)
        if (!are_same(one, other, depth + 1))
            return false;
    return !one && !other;
}

/* Takes off `not` and `| bool`, and turns != and `is undefined` into claims about their opposites.
 */
static Claim simplify(Claim claim)
{
    while (is_call_of(claim.node, FC_JINJA_OPERATOR, "not") ||
           is_call_of(claim.node, FC_JINJA_FILTER, "bool"))
        claim = (Claim){claim.node->first, claim.holds ^ (claim.node->kind == FC_JINJA_OPERATOR)};
    claim.holds ^= is_call_of(claim.node, FC_JINJA_OPERATOR, "!=") ||
                   is_call_of(claim.node, FC_JINJA_TEST, "undefined");
    return claim;
}

static bool is_literal(const FcJinja *node)
{
    return node->kind == FC_JINJA_STRING || node->kind == FC_JINJA_CONSTANT;
}

/* The first of the literals that `a == x` or `a in [x, y]` allows; NULL for anything else. */
static const FcJinja *allowed_by(const FcJinja *node)
{
    const FcJinja *right =
        is_call_of(node, FC_JINJA_OPERATOR, "== != in") ? node->first->next : NULL;

    if (right && g_str_equal(node->text, "in"))
        right = right->kind == FC_JINJA_LIST ? right->first : NULL;
    for (const FcJinja *item = right; item; item = item->next)
        if (!is_literal(item))
            return NULL;
    return right;
}

/* Whether each of `items`, or else none of them, is among `others`. */
static bool is_each(bool is_among, const FcJinja *items, const FcJinja *others, int *n_steps)
{
    for (; items; items = items->next) {
        const FcJinja *other = others;
        while (other && ++*n_steps < MAX_STEPS && g_ascii_strcasecmp(other->text, items->text) != 0)
            other = other->next;
        if ((other != NULL) != is_among || *n_steps >= MAX_STEPS)
            return false;
    }
    return true;
}

static bool atoms_conflict(Claim one, Claim other, int *n_steps)
{
    const FcJinja *allowed = allowed_by(one.node), *also_allowed = allowed_by(other.node);

    if (allowed && also_allowed && are_same(one.node->first, other.node->first, 0))
        return one.holds ? is_each(!other.holds, allowed, also_allowed, n_steps)
                         : other.holds && is_each(true, also_allowed, allowed, n_steps);
    if (one.holds == other.holds)
        return false;
    if (is_call_of(one.node, FC_JINJA_TEST, "defined undefined") &&
        is_call_of(other.node, FC_JINJA_TEST, "defined undefined"))
        return are_same(one.node->first, other.node->first, 0);
    if (is_call_of(one.node, FC_JINJA_OPERATOR, "== !=") &&
        is_call_of(other.node, FC_JINJA_OPERATOR, "== !="))
        return are_same(one.node->first, other.node->first, 0) &&
               are_same(one.node->first->next, other.node->first->next, 0);
    return are_same(one.node, other.node, 0);
}

static bool claims_conflict(Claim one, Claim other, int depth, int *n_steps)
{
    if (depth > MAX_DEPTH || ++*n_steps > MAX_STEPS)
        return false;
    Claim first = simplify(one), second = simplify(other);
    bool is_first_compound = is_call_of(first.node, FC_JINJA_OPERATOR, "and or");
    bool is_second_compound = is_call_of(second.node, FC_JINJA_OPERATOR, "and or");

    if (!is_first_compound && !is_second_compound)
        return atoms_conflict(first, second, n_steps);

    /* A claim of "either" is split first: each side of it must conflict with all of the other. */
    bool splits_first = is_first_compound &&
                        (!is_second_compound || g_str_equal(first.node->text, "or") == first.holds);
    Claim whole = splits_first ? first : second, rest = splits_first ? other : one;
    bool left = claims_conflict((Claim){whole.node->first, whole.holds}, rest, depth + 1, n_steps);
    bool right =
        claims_conflict((Claim){whole.node->first->next, whole.holds}, rest, depth + 1, n_steps);
    return g_str_equal(whole.node->text, "or") == whole.holds ? left && right : left || right;
}

static const FcJinja *expression_of(const FcPremise *premise)
{
    const FcYaml *condition = premise->condition.at;
    return fc_yaml_is_scalar(condition) && condition->template && !condition->template->error
               ? condition->template->root
               : NULL;
}

bool fc_premises_conflict(const FcPremise *one, const FcPremise *other)
{
    int n_steps = 0;

    for (; one; one = one->outer) {
        for (const FcPremise *each = other; each && n_steps++ < MAX_STEPS; each = each->outer) {
            if (one->choice && one->choice == each->choice && one->branch != each->branch)
                return true;
            if (expression_of(one) && expression_of(each) &&
                claims_conflict((Claim){expression_of(one), true},
                                (Claim){expression_of(each), true}, 0, &n_steps))
                return true;
        }
    }
    return false;
}
