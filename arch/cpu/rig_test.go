package cpu_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
	"clsim/workloads"
)

const (
	preset    = "i7-4510u"
	oneThread = "devices.cpu.cores=1 devices.cpu.threads_per_core=1"
	noLatency = " devices.cpu.dispatch.launch_latency=0 devices.cpu.dispatch.group_latency=0"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// settings reads "KEY=VALUE ...".
func settings(text string) (list []configs.Setting) {
	for assignment := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(assignment, "=")
		list = append(list, configs.Setting{Key: key, Value: value})
	}
	return list
}

// write makes a workload of a kernel source and the rest of its file.
func write(t testing.TB, source, rest string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "k.cl"), []byte(source), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "w.yaml"), []byte("source: k.cl\n"+rest), 0o666))
	return filepath.Join(dir, "w.yaml")
}

func attempt(t testing.TB, workload, params, machine, changes string) (*workloads.Outcome, error) {
	t.Helper()
	w, err := workloads.Load(workload, settings(params)...)
	check(t, err)
	hw, err := configs.Load(machine, settings(changes)...)
	check(t, err)
	return workloads.Run(context.Background(), w, hw, host.Options{MaxCycles: 200_000_000, SkipCure: true})
}

func run(t testing.TB, workload, params, changes string) *host.Result {
	t.Helper()
	outcome, err := attempt(t, workload, params, preset, changes)
	check(t, err)
	return outcome.Result
}

func cycles(t testing.TB, workload, params, changes string) float64 {
	t.Helper()
	return float64(run(t, workload, params, changes).Summary.Cycles)
}

// near fails the test unless a figure is within a share of the one expected.
func near(t *testing.T, what string, got, expected, share float64) {
	t.Helper()
	if !(math.Abs(got-expected) <= share*expected) {
		t.Errorf("%s: got %.2f, want %.2f within %.0f%%", what, got, expected, 100*share)
	}
}
