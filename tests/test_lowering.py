"""Corners of C, against the shapes that CIL 1.7.3 with GenProg's patches lowered them to."""

import pytest

DECLARATIONS = """\
struct P { int x, y; };
struct N { struct P p; int a[3]; char s[4]; };
union U { char c; int i[2]; struct P p; };
enum K { K0, K1 };
int g, h, a[4], *p, f(int);
long l;
unsigned u;
char *q, *str(void);
struct P s;
void v(void);
"""

INITIALISERS = [
    ("int b[6] = {[4] = 1, [1] = 2};", "AAAAAAL(I(b|E)AA)R"),
    ("int b[] = {[2 ... 3] = 7, 8};", "AAAAAR"),
    ("int b[2][3] = {1, 2, 3, 4};", "AAAAAL(I(b|E)AA)R"),
    ("struct N n = {.a[1] = 2, 3, 4};", "AAAAAAAL(I(b|E)AA)R"),
    ("struct N n = {s, {1}};", "AAAL(I(b|E)AA)AAAAR"),
    (r'char b[] = "a\0b\x41\n";', "AAAAAAR"),
    ('int b[5] = L"ab";', "AAAAL(I(b|E)AA)R"),
    ("union U n = {.p.y = 1};", "AAR"),
    ("union U n = {};", "AR"),
    ("struct { int a[3], i; } n = {};", "AAL(I(b|E)AA)AR"),
    ("struct P n = (struct P){1, 2};", "AAR"),
    ("struct N n = {.p = (struct P){1}};", "AAAAAAAAAR"),
    ("s = (struct P){1, 2};", "AAAR"),
    ("union U n = (union U)s;", "AR"),
    ("union U n; n = (union U)s;", "AAR"),
]

CONSTANTS = [
    ("if ((void *)0 == 0) v();", "CR"),
    ("if ((void *)0 && g) v();", "I(I(C|E)|E)R"),
    ("g = (void *)0 ? 1 : f(2);", "CAR"),
    ("if ((char *)8 - (char *)4) v();", "I(C|E)R"),
    ("if ((enum K)1) v();", "I(C|E)R"),
    ("if ((enum K)1 == 1) v();", "CR"),
    ("if (g % 1) v();", "R"),
    ('if ("a" && g) v();', "I(C|E)R"),
    ('if ("a" || g) v();', "I(C|I(C|E))R"),
    ("if (__extension__ (g && h)) v();", "I(I(C|E)|E)R"),
    ("if (__builtin_offsetof(struct P, y)) v();", "I(C|E)R"),
    ("g = h ?: f(2);", "AI(E|CA)AR"),
    ("g = 1 ?: f(2);", "AR"),
    ("g = 0 ?: f(2);", "CAR"),
    ("g = sizeof(int) ?: f(2);", "AI(E|CA)AR"),
]

STORES = [
    ("g = a[h] = 1;", "AAAR"),
    ("g = a[1 << 1] = 1;", "AAR"),
    ("g = a[sizeof(char)] = 1;", "AAR"),
    ("g = 1[a] = 1;", "AAR"),
    ("g = *a = 1;", "AAR"),
    ("g = (&s)->x = 1;", "AAR"),
    ("g = *&*p = 1;", "AAAR"),
    ("g = *(int *)8 = 1;", "AAR"),
]

BUILTINS = [
    ("__builtin_unreachable();", "CR"),
    ("g = __builtin_bswap32(u);", "CR"),
    ("u = __builtin_bswap32(u);", "CAR"),
    ("g = __builtin_add_overflow(g, h, p);", "CR"),
    ("g = __builtin_constant_p(1 << 2) ? 1 : f(2);", "AR"),
    ("g = __builtin_constant_p(sizeof(int) + g) ? 1 : f(2);", "CAR"),
    ("g = __builtin_choose_expr(1, f(1), 2);", "CAR"),
    ("l = __builtin_object_size(q++, 0);", "AR"),
    ("g = __atomic_fetch_add(p++, f(1), 0);", "CAACR"),
    ("volatile int n; g = __sync_fetch_and_add(&n, 1);", "CAR"),
]

CONTROL = [
    ("void *t[] = {&&x, &&y}; x: goto *t[g]; y: goto *t[h];", "AAAs(ggA)Ag"),
    ("for (g = ({ for (; h;) h--; 1; });;) break;", "L(I(E|b)A)AL(b)R"),
    ("switch (g) { case 0: do { g++; case 1: h++; } while (g); }", "s(L(AAI(E|b)))R"),
    ("g = ({ x: h++; });", "AAAR"),
    ("({ x: h++; });", "AR"),
]

PROGRAMS = {
    "old-style-definition": (
        "int t(b, c) char b; float c; { g = t(b, c); }",
        ["CR"],
    ),
    "odd-main": (
        "int main(int n, char *words) { g++; }",
        ["AR"],
    ),
    "qualified-result": (
        "const int w(void); void t(void) { g = w(); }",
        ["CAR"],
    ),
    "attribute-in-typedef": (
        """typedef int T __attribute__((aligned(8)));
        T w(void), x; void t(void) { x = w(); g = w(); }""",
        ["CCAR"],
    ),
    "attribute-on-both-sides": (
        """__attribute__((visibility("default"))) int w(void);
        extern __attribute__((visibility("default"))) int x;
        void t(void) { x = w(); g = w(); x = f(1); }""",
        ["CCACAR"],
    ),
    "transparent-union": (
        """typedef union { int *i; char *c; } T __attribute__((transparent_union));
        int w(T x) { return *x.i; }
        void t(void) { w(p); w(0); w(str()); w((T){p}); }""",
        ["AR", "CCCCACR"],
    ),
    "forwarded-arguments": (
        """int w(int, ...);
        extern inline int t(int n, ...) { return w(n, __builtin_va_arg_pack()); }""",
        ["CR"],
    ),
    "extern-inline-defined-again": (
        """extern inline int w(void) { return 1; }
        void t(void) { g++; }
        int w(void) { return g++; }""",
        ["AR", "AAR"],
    ),
    "range-in-a-macro": (
        """#define ALL(n) [0 ... n] = 7
        void t(void) { int b[4] = {ALL(3)}; }""",
        ["AAAAR"],
    ),
    "partial-for-in-macros": (
        """#define UNTIL(done) for (; !(done);)
        #define FOREVER(step) for (;; step)
        void t(void) { UNTIL(g) h++; FOREVER(g++) if (h) break; }""",
        ["L(I(E|b)A)L(I(b|E)A)R"],
    ),
}


@pytest.fixture
def shapes_of(fixcast, tmp_path):
    def lower(text):
        path = tmp_path / "case.c"
        path.write_text(f"{DECLARATIONS}{text}\n")
        return [row["shape"] for row in fixcast("locate", path, "--numbering", "gapped").rows]

    return lower


@pytest.mark.parametrize(("body", "shape"), INITIALISERS + CONSTANTS + STORES + BUILTINS + CONTROL)
def test_body(shapes_of, body, shape):
    assert shapes_of(f"void t(void) {{ {body} }}") == [shape]


@pytest.mark.parametrize(("text", "shapes"), PROGRAMS.values(), ids=PROGRAMS)
def test_program(shapes_of, text, shapes):
    assert shapes_of(text) == shapes
