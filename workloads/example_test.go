package workloads_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"clsim/configs"
	"clsim/host"
	"clsim/workloads"
)

// A built-in workload sends 4,096 packets through a pipe, and its consumer counts them in a buffer.
func ExampleRun() {
	hw, errHardware := configs.Load("r9nano")
	w, errWorkload := workloads.Load("stream",
		configs.Setting{Key: "params.packets", Value: "4K"}, configs.Setting{Key: "pipes.link.size", Value: "16KiB"})
	if err := errors.Join(errHardware, errWorkload); err != nil {
		log.Fatal(err)
	}
	outcome, err := workloads.Run(context.Background(), w, hw, host.Options{})
	if err != nil {
		log.Fatal(err)
	}
	summary := outcome.Result.Summary
	fmt.Println(summary.Status, summary.PacketsRead, binary.LittleEndian.Uint32(outcome.Bytes("count")))
	// Output: ok 4096 4096
}

// A simulated program that fails gives an error, and its outcome too.
func ExampleRun_deadlock() {
	hw, errHardware := configs.Load("arria10")
	w, errWorkload := workloads.Load("fork-join",
		configs.Setting{Key: "params.block", Value: "100"}, configs.Setting{Key: "pipes.direct.packets", Value: "8"})
	if err := errors.Join(errHardware, errWorkload); err != nil {
		log.Fatal(err)
	}
	outcome, err := workloads.Run(context.Background(), w, hw, host.Options{SkipCure: true})
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		fmt.Println(failure.Status, "with", outcome.Result.Pipes["direct"].PeakFill, "packets in direct")
	}
	// Output: deadlock with 8 packets in direct
}

// A run's buffers can be saved for NumPy.
func ExampleOutcome_Dump() {
	hw, errHardware := configs.Load("r7-m260")
	w, errWorkload := workloads.Load("stream", configs.Setting{Key: "params.packets", Value: "4K"})
	dir, errFolder := os.MkdirTemp("", "buffers")
	if err := errors.Join(errHardware, errWorkload, errFolder); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	outcome, err := workloads.Run(context.Background(), w, hw, host.Options{})
	if err == nil {
		err = outcome.Dump(dir)
	}
	_, missing := os.Stat(filepath.Join(dir, "count.npy"))
	fmt.Println(w.Name(), errors.Join(err, missing))
	// Output: stream <nil>
}
