//go:build linux

package driver_test

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"

	"clsim/host"
)

func TestAProgramGoesOnAfterAFaultWhichTheResultStillReports(t *testing.T) {
	path := t.TempDir() + "/result.json"
	out, messages := scenario(t, 3, "faults", "--json", path)
	contains(t, out, "went on")
	contains(t, messages, "out of bounds", "1 more failure")
	if r := result(t, path); r.Summary.Status != host.Fault || len(r.Launches) != 4 {
		t.Errorf("the status is %s, after %d launches", r.Summary.Status, len(r.Launches))
	}
}

func TestAfterADeadlockOnlyANewContextGoesOn(t *testing.T) {
	out, messages := scenario(t, 3, "afresh", "--grace", "20ms")
	contains(t, out, "went on")
	contains(t, messages, "deadlock")
}

func TestATraceHoldsTheProgramsLaunchesEvenAfterAFailure(t *testing.T) {
	for name, status := range map[string]int{"relay": 0, "stuck": 3} {
		path := t.TempDir() + "/trace.csv"
		_, messages := scenario(t, status, name, "--grace", "20ms", "--trace", path, "--trace-names", "produce,nobody")
		contains(t, read(t, path), "produce")
		contains(t, messages, `is named "nobody"`)
	}
}

func TestAForkedChildGetsErrorsAndItsParentGoesOn(t *testing.T) {
	_, messages := scenario(t, 0, "forks")
	contains(t, messages, "forked after the first OpenCL call", "host on r9nano: ok")
}

func leftNothing(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("there is %v, %v", left, err)
	}
}

func TestACrashKeepsItsStatusAndLeavesNoFiles(t *testing.T) {
	dir := t.TempDir()
	_, messages := scenario(t, 128+11, "crashes", "--trace", dir+"/t.json", "--capture", dir, "--json", dir+"/r.json")
	contains(t, messages, "segmentation fault")
	leftNothing(t, dir)
}

func TestAProgramThatIsNotThereIsWrongInput(t *testing.T) {
	_, messages := clsim(t, 2, "exec", "-c", "r9nano", "--", "./no-such-program")
	contains(t, messages, "cannot run", "no-such-program")
}

func TestCtrlCEndsAWaitEvenIfTheProgramCatchesIt(t *testing.T) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // so that children do not inherit its being ignored
	defer signal.Reset(os.Interrupt)
	for _, c := range []struct {
		name, says string
		status     int
	}{{"endless", "a signal ended the program (interrupt)", 128 + 2}, {"catches", "spin", 1}} {
		dir := t.TempDir()
		var messages strings.Builder
		cmd := exec.CommandContext(t.Context(), filepath.Join(*built, "clsim"), "exec", "-c", "r9nano", "--program", "testdata/kernels.cl",
			"--grace", "20ms", "--trace", dir+"/t.json", "--capture", dir, "--", bin+"/host", c.name)
		cmd.Stderr = &messages
		out, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		for lines, n := bufio.NewScanner(out), 0; lines.Scan(); n++ {
			if n%20 == 1 { // the first may have come before the wait
				_ = cmd.Process.Signal(os.Interrupt) // it may have ended
			}
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != c.status {
			t.Errorf("%s: %v", c.name, err)
		}
		contains(t, messages.String(), c.says)
		leftNothing(t, dir)
	}
}
