//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"clsim/internal/workload"
)

// A job is a workload on a machine, with some of its parameters set.
type job struct {
	workload, hardware string
	params             []string // as NAME=VALUE
}

func onH100(name string, params ...string) job {
	return job{"validation/h100/workloads/" + name + ".yaml", "h100", params}
}

func (j job) settings() (settings []string) {
	for _, p := range j.params {
		settings = append(settings, "params."+p)
	}
	return settings
}

func (j job) load() (*workload.Workload, error) {
	_, settings, err := workload.SplitSettings(j.settings())
	if err != nil {
		return nil, err
	}
	return workload.Load(j.workload, settings...)
}

// A cost is what a run of clsim took, and what it simulated.
type cost struct {
	seconds, peakMiB, buffersMiB float64
	instructions, cycles         float64
}

func (c cost) overheadMiB() float64 { return c.peakMiB - c.buffersMiB }

// A simulator is the path of a clsim.
type simulator string

func build(path string) (simulator, error) {
	cmd := exec.Command("go", "build", "-trimpath", "-o", path, "clsim/cmd/clsim")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building clsim: %w\n%s", err, output)
	}
	return simulator(path), nil
}

func (s simulator) run(j job, flags ...string) (cost, error) {
	args := append([]string{"run", j.workload, "-c", j.hardware, "--json", "-"}, flags...)
	for _, setting := range j.settings() {
		args = append(args, "--set", setting)
	}
	var complaints strings.Builder
	cmd := exec.Command(string(s), args...)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &complaints)
	}
	var result struct {
		Summary struct {
			Instructions float64 `json:"wave_instructions"`
			Cycles       float64
		}
	}
	err = json.Unmarshal(output, &result)
	state := cmd.ProcessState
	return cost{
		seconds: (state.UserTime() + state.SystemTime()).Seconds(), peakMiB: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
		instructions: result.Summary.Instructions, cycles: result.Summary.Cycles,
	}, err
}

// measure is run, with the size of the buffers.
func (s simulator) measure(j job) (cost, error) {
	w, err := j.load()
	if err != nil {
		return cost{}, err
	}
	c, err := s.run(j)
	for _, b := range w.Buffers {
		c.buffersMiB += float64(b.Size()) / (1 << 20)
	}
	return c, err
}
