package validation

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/workload"
	"clsim/validation/internal/oracle"
)

var runner *oracle.Runner

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "clsim-oracle")
	if err == nil {
		defer os.RemoveAll(dir)
		runner, err = oracle.Build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A machine is a preset and the size of its sub-groups.
type machine struct {
	preset string
	width  int
}

var (
	h100, r9nano = machine{"h100", 32}, machine{"r9nano", 64}
	arria10, i7  = machine{"arria10", 1}, machine{"i7-4510u", 8}
)

func eachMachine(t *testing.T, test func(t *testing.T, g machine)) {
	for _, g := range []machine{h100, r9nano, arria10, i7} {
		t.Run(g.preset, func(t *testing.T) { test(t, g) })
	}
}

var clangs = []string{"clang-14", "clang-16", "clang-19"}

// eachClangAndMachine sets the environment, so its test cannot be parallel.
func eachClangAndMachine(t *testing.T, test func(t *testing.T, g machine)) {
	for _, clang := range clangs {
		t.Run(clang, func(t *testing.T) {
			t.Setenv("CLSIM_CLANG", clang)
			eachMachine(t, test)
		})
	}
}

// load reads a workload with params given as "NAME=VALUE ...".
func load(t *testing.T, path, params string) *workload.Workload {
	t.Helper()
	var settings []configs.Setting
	for _, assignment := range strings.Fields(params) {
		name, value, _ := strings.Cut(assignment, "=")
		settings = append(settings, configs.Setting{Key: "params." + name, Value: value})
	}
	w, err := workload.Load(path, settings...)
	check(t, err)
	return w
}

// The launch of every case: see testdata/case.h.
const (
	caseGroup = 100
	caseItems = 2 * caseGroup
	caseWords = 16
)

// loadCases makes a workload that launches each case of a file, in order, into a buffer of its name.
func loadCases(t *testing.T, file, options string) *workload.Workload {
	t.Helper()
	source, err := filepath.Abs(filepath.Join("testdata", file))
	check(t, err)
	text, err := os.ReadFile(source)
	check(t, err)
	buffers := fmt.Sprintf("  in: {type: uint, count: %d, init: random, max: %d}\n", caseItems*caseWords, math.MaxUint32)
	launches := ""
	for _, match := range regexp.MustCompile(`(?m)^CASE\((\w+)\)`).FindAllSubmatch(text, -1) {
		buffers += fmt.Sprintf("  %s: {type: uint, count: %d}\n", match[1], caseItems*caseWords)
		launches += fmt.Sprintf("  - {kernel: %[1]s, global: [%d], local: [%d], args: [in, %[1]s]}\n", match[1], caseItems, caseGroup)
	}
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata")))
	path := filepath.Join(dir, "cases.yaml")
	content := fmt.Sprintf("source: %s\noptions: %s\nbuffers:\n%slaunches:\n%s", file, options, buffers, launches)
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return load(t, path, "")
}

// A run is a workload's outcome on clsim.
type run struct {
	*workload.Outcome
	workload *workload.Workload
	printed  string
}

func (g machine) hardware(t *testing.T) *configs.Hardware {
	t.Helper()
	hw, err := configs.Load(g.preset)
	check(t, err)
	return hw
}

func (g machine) simulate(t *testing.T, w *workload.Workload) run {
	t.Helper()
	var printed strings.Builder
	outcome, err := workload.Run(t.Context(), w, g.hardware(t), host.Options{Printf: &printed, MaxCycles: 1e8})
	check(t, err)
	return run{outcome, w, printed.String()}
}

func onPoCL(t *testing.T, w *workload.Workload) *oracle.Outcome {
	t.Helper()
	outcome, err := runner.Run(oracle.PoCL, w)
	check(t, err)
	return outcome
}

func words(data []byte) []uint32 {
	all := make([]uint32, len(data)/4)
	for i := range all {
		all[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return all
}

// A tolerance is how many units in the last place a float may be off. A float smaller than floor,
// such as a sum whose terms cancel, is given the units of floor.
type tolerance struct{ ulps, floor float64 }

var exact tolerance

func (tol tolerance) allows(got, want uint32) bool {
	x, y := float64(math.Float32frombits(got)), float64(math.Float32frombits(want))
	return got == want || tol.ulps > 0 && math.Abs(x-y) <= tol.ulps*0x1p-23*max(math.Abs(y), tol.floor)
}

func (r run) holds(t *testing.T, buffer string, want []uint32, tol tolerance) {
	t.Helper()
	got := words(r.Bytes(buffer))
	if len(got) != len(want) {
		t.Fatalf("%s has %d words, want %d", buffer, len(got), len(want))
	}
	var wrong []string
	for i := range want {
		if !tol.allows(got[i], want[i]) {
			wrong = append(wrong, fmt.Sprintf("[%d] is %#x, want %#x", i, got[i], want[i]))
		}
	}
	if len(wrong) > 0 {
		t.Errorf("%s has %d wrong words: %s", buffer, len(wrong), strings.Join(wrong[:min(len(wrong), 4)], "; "))
	}
}

func (r run) equals(t *testing.T, want *oracle.Outcome, tol tolerance) {
	t.Helper()
	for _, b := range r.workload.Buffers {
		allowed := exact
		if b.Type == "float" {
			allowed = tol
		}
		r.holds(t, b.Name, words(want.Buffers[b.Name]), allowed)
	}
	if r.printed != want.Printed {
		t.Errorf("printed\n%s\nwant\n%s", r.printed, want.Printed)
	}
}

// An item is a work-item of a case.
type item struct {
	id  int
	all []uint32 // the buffer in
}

func (w item) in(k int) uint32   { return w.all[w.id*caseWords+k] }
func (w item) in64(k int) uint64 { return uint64(w.in(k)) | uint64(w.in(k+1))<<32 }
func (w item) at(id int) item    { return item{id, w.all} }
func (w item) lid() int          { return w.id % caseGroup }

// formulas give, by case, the first words that a work-item writes. The rest stay zero.
type formulas map[string]func(item) []uint32

func (r run) follows(t *testing.T, cases formulas) {
	t.Helper()
	if len(cases) != len(r.workload.Launches) {
		t.Fatalf("%d formulas for %d cases", len(cases), len(r.workload.Launches))
	}
	in := words(r.Bytes("in"))
	for name, formula := range cases {
		want := make([]uint32, caseItems*caseWords)
		for id := range caseItems {
			copy(want[id*caseWords:], formula(item{id, in}))
		}
		r.holds(t, name, want, exact)
	}
}
