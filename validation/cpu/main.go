//go:build linux

// Cpu compares the CPU model with the machine that it runs on. Run it from the repository's root:
//
//	go run ./validation/cpu [-hardware FILE] [probe] [kernels] [ring]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/workload"
)

const folder = "validation/cpu"

// A bench is what the comparisons share.
type bench struct {
	hardware string
	scratch  string
}

func main() {
	log.SetFlags(0)
	hardware := flag.String("hardware", folder+"/xeon.yaml", "the hardware `file` that describes this machine")
	flag.Parse()
	parts := flag.Args()
	if len(parts) == 0 {
		parts = []string{"probe", "kernels", "ring"}
	}
	if err := run(*hardware, parts); err != nil {
		log.Fatal(err)
	}
}

func run(hardware string, parts []string) error {
	scratch, err := os.MkdirTemp("", "clsim-cpu")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := bench{hardware, scratch}
	for name, kind := range map[string]string{"probe": "-pthread", "ring": "-pthread", "profile": "-shared"} {
		gcc := exec.Command("gcc", "-O2", "-mavx2", "-fPIC", kind, "-o", b.program(name), folder+"/native/"+name+".c", "-lm")
		if output, err := gcc.CombinedOutput(); err != nil {
			return fmt.Errorf("%s (run this from the repository's root): %w\n%s", gcc, err, output)
		}
	}
	for _, name := range parts {
		part := map[string]func() error{"probe": b.probe, "kernels": b.kernels, "ring": b.ring}[name]
		if part == nil {
			return fmt.Errorf("%q is not one of probe, kernels and ring", name)
		}
		if err := part(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Println()
	}
	return nil
}

func (b bench) program(name string) string { return filepath.Join(b.scratch, name) }

func (b bench) probe() error {
	cmd := exec.Command(b.program("probe"))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// load reads a workload with params given as "NAME=VALUE ...".
func load(path, params string) (*workload.Workload, error) {
	var settings []configs.Setting
	for assignment := range strings.FieldsSeq(params) {
		name, value, _ := strings.Cut(assignment, "=")
		settings = append(settings, configs.Setting{Key: "params." + name, Value: value})
	}
	return workload.Load(path, settings...)
}

func (b bench) simulate(w *workload.Workload, settings ...configs.Setting) (*host.Result, error) {
	hw, err := configs.Load(b.hardware, settings...)
	if err != nil {
		return nil, err
	}
	outcome, err := workload.Run(context.Background(), w, hw, host.Options{})
	if err != nil {
		return nil, err
	}
	return outcome.Result, nil
}
