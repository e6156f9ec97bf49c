//go:build linux

// Speed compares the CPU time of clsim, with timing on, with that of Oclgrind, which only executes.
// Run it from the repository's root, with the names of some workloads or none for all:
//
//	go run ./validation/speed [NAME]...
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"clsim/validation/internal/oracle"
	"clsim/workloads"
)

// A benchmark is a workload at a size that takes Oclgrind 5 to 15 seconds.
type benchmark struct{ name, size string }

func benchmarks(names []string) ([]benchmark, error) {
	all := []benchmark{
		{"fir", "items=524288"},
		{"saxpy", "items=4194304"},
		{"gemm_tiled", "side=208"},
		{"transpose", "side=2048"},
		{"nbody", "count=12288"},
		{"reduce", "items=1048576"},
		{"spmv", "rows=327680"},
		{"jacobi", "side=1536"},
	}
	if len(names) == 0 {
		return all, nil
	}
	var chosen []benchmark
	for _, name := range names {
		i := slices.IndexFunc(all, func(b benchmark) bool { return b.name == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is not among the benchmarks: %v", name, all)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b benchmark) path() string    { return "validation/h100/workloads/" + b.name + ".yaml" }
func (b benchmark) setting() string { return "params." + b.size }

// A cost is what one run of clsim took.
type cost struct {
	cpu          time.Duration
	peakKiB      int64
	instructions float64
}

func (b benchmark) simulate(clsim string) (cost, error) {
	var complaints strings.Builder
	cmd := exec.Command(clsim, "run", b.path(), "-c", "h100", "--set", b.setting(), "--json", "-")
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &complaints)
	}
	var result struct {
		Summary struct {
			Instructions float64 `json:"wave_instructions"`
		}
	}
	err = json.Unmarshal(output, &result)
	state := cmd.ProcessState
	return cost{state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss, result.Summary.Instructions}, err
}

// measure gives the median of three runs, after one that caches the IR.
func (b benchmark) measure(clsim string) (cost, error) {
	var runs []cost
	for range 1 + 3 {
		c, err := b.simulate(clsim)
		if err != nil {
			return cost{}, err
		}
		runs = append(runs, c)
	}
	slices.SortFunc(runs[1:], func(x, y cost) int { return int(x.cpu - y.cpu) })
	return runs[2], nil
}

// compare runs Oclgrind, prints a row and returns how many times as fast clsim was.
func (b benchmark) compare(runner *oracle.Runner, c cost) (float64, error) {
	_, settings, err := workloads.SplitSettings([]string{b.setting()})
	if err != nil {
		return 0, err
	}
	w, err := workloads.Load(b.path(), settings...)
	if err != nil {
		return 0, err
	}
	peer, err := runner.Run(oracle.Oclgrind, w)
	if err != nil {
		return 0, err
	}
	var bytes float64
	for _, buffer := range w.Buffers {
		bytes += float64(buffer.Size())
	}
	ratio := peer.CPU.Seconds() / c.cpu.Seconds()
	fmt.Printf("%-11s %-14s %10.2f %8.3f %6.1f %17.1f %9d %12.0f\n", b.name, b.size, peer.CPU.Seconds(), c.cpu.Seconds(),
		ratio, c.instructions/c.cpu.Seconds()/1e6, c.peakKiB>>10, bytes/(1<<20))
	return ratio, nil
}

func run(names []string) error {
	chosen, err := benchmarks(names)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "clsim-speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	runner, err := oracle.Build(dir)
	if err != nil {
		return err
	}
	clsim := filepath.Join(dir, "clsim")
	build := exec.Command("go", "build", "-o", clsim, "clsim/cmd/clsim")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building clsim: %w\n%s", err, output)
	}

	// A child's peak memory starts at its parent's, so clsim goes before this process holds any buffer.
	costs := make([]cost, len(chosen))
	for i, b := range chosen {
		if costs[i], err = b.measure(clsim); err != nil {
			return err
		}
	}
	fmt.Println("workload    size           Oclgrind s  clsim s  ratio  M instructions/s  peak MiB  buffers MiB")
	product := 1.0
	for i, b := range chosen {
		ratio, err := b.compare(runner, costs[i])
		if err != nil {
			return err
		}
		product *= ratio
	}
	fmt.Printf("geometric mean of the ratios: %.1f\n", math.Pow(product, 1/float64(len(chosen))))
	return nil
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
