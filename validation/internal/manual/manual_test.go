package manual

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func pages(t *testing.T, texts ...string) []Page {
	dir := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, string(rune('a'+i))+".md"), []byte(strings.ReplaceAll(text, "´", "`")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return ReadAll(t, dir)
}

func TestALinkIsBrokenIfItsFileOrHeadingIsMissing(t *testing.T) {
	got := BrokenLinks(pages(t,
		"# A\n[1](b.md#intels-way) [2](b.md#x-1) [3](#a) [4](#x) ![5](c.svg) ´[6](code)´\n\n| T |\n|---|\n| [7](b.md#a) |\n",
		"## Intel's ´way´\n## X\n## X\n"))
	if want := []string{"a.md: #x", "a.md: c.svg", "a.md: b.md#a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAStepIsAtFaultIfAnyOfItsCommandsFailsOrPrintsSomethingElse(t *testing.T) {
	steps := pages(t, "Save this as ´it's.txt´:\n\n´´´c\nsum 1,000 $ok\n´´´\n\n"+
		"´´´sh\nmkdir sub && cd sub\ncat ../it*\n´´´\n´´´\nsum  1,040 $ok\n´´´\n\n"+
		"´´´sh\ncat ../it*\n´´´\n´´´\nsum 1,100 $ok\n´´´\n\n"+
		"´´´sh\nfor c in false true; do\n  $c\ndone\n(exit 3)\n´´´\n")[0].Steps()
	var faulty []bool
	for i, outcome := range Run(t, t.TempDir(), nil, steps) {
		faulty = append(faulty, steps[i].Fault(outcome) != "")
	}
	if want := []bool{false, false, false, true, true, true}; !slices.Equal(faulty, want) {
		t.Errorf("got %v, want %v", faulty, want)
	}
}

func TestShownLinesMustBePrintedInTheirOrder(t *testing.T) {
	const printed = "one 10\ntwo 20\nthree 30\n"
	for shown, want := range map[string][2]string{
		"one 10\n...\nthree 31\n": {"one 10\n...\nthree 30\n", ""},
		"one 12\n":                {"one 10\n", "one 12"},
		"two 20\none 10\n":        {"two 20\none 10\n", "one 10"},
	} {
		if fresh, stale := Refresh(shown, printed); [2]string{fresh, stale} != want {
			t.Errorf("%q: got %q and %q, want %q", shown, fresh, stale, want)
		}
	}
}
