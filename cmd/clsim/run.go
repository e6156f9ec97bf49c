package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/atomicfile"
	"clsim/internal/hostmem"
	"clsim/internal/report"
	"clsim/internal/units"
	"clsim/internal/workload"
	"clsim/sim"
)

type runFlags struct {
	hardware  []string
	settings  []string
	json      destination
	dump      destination
	trace     traceFlags
	maxCycles cycleLimit
	quiet     bool
	profile   string
	logs      *logging
}

func runCommand(logs *logging) *cobra.Command {
	f := runFlags{logs: logs, maxCycles: cycleLimit(host.DefaultMaxCycles)}
	cmd := &cobra.Command{
		Use:   "run WORKLOAD -c HARDWARE",
		Short: "Simulate a workload and print its time and counters",
		Long:  "Simulate a workload and print its time and counters.\nWORKLOAD and HARDWARE are each a file or a name from 'clsim list'.",
		Example: "  clsim run stream -c r9nano --set pipes.link.size=4KiB\n" +
			"  clsim run mine.yaml -c h100 --set hardware.caches.l2.ways=8 --json result.json",
		Args: oneArg("a workload"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(f.hardware) != 1 {
				return misuse(cmd, "run needs one machine, as in -c r9nano")
			}
			catchSignals()
			hostmem.TuneHeap()
			return profiled(f.profile, func() error { return f.run(args[0]) })
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.hardware, "hardware", "c", nil, "the machine: a preset or a `FILE`")
	flags.StringArrayVar(&f.settings, "set", nil, "override `KEY=VALUE`: params.NAME, pipes.NAME.FIELD or hardware.PATH")
	flags.Var(&f.json, "json", "write all counters to `FILE`, or with - to standard output")
	flags.Var(&f.dump, "dump", "write each buffer's final contents as `DIR`/NAME.npy")
	f.trace.addFlags(flags)
	flags.Var(&f.maxCycles, "max-cycles", "give up after this many cycles")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no tables and no progress")
	flags.StringVar(&f.profile, "cpuprofile", "", "write a profile of clsim itself to `FILE`")
	flags.Lookup("cpuprofile").Hidden = true
	return cmd
}

func (f *runFlags) run(name string) error {
	hardwareSettings, workloadSettings, err := workload.SplitSettings(f.settings)
	if err != nil {
		return err
	}
	w, err := workload.Load(name, workloadSettings...)
	if err != nil {
		return err
	}
	hw, err := configs.Load(f.hardware[0], hardwareSettings...)
	if err != nil {
		return err
	}
	if err := f.checkDestinations(w.Paths()); err != nil {
		return err
	}
	trace, err := f.trace.create()
	if err != nil {
		return err
	}
	if trace != nil {
		defer trace.Discard()
	}
	outcome, failure := f.simulate(w, hw, trace)
	if outcome == nil && errors.Is(failure, host.ErrTrace) {
		return mishap{failure}
	} else if outcome == nil {
		return failure
	}
	// Files first: a reader that closes standard output early must not cost the result.
	errs := []error{failure, f.json.encode(outcome.Result), closeTrace(trace, f.logs.logger(os.Stderr))}
	if f.dump != "" {
		errs = append(errs, mishapIf(outcome.Dump(string(f.dump))))
	}
	if !f.quiet && f.json != standardOutput {
		errs = append(errs, standardOutput.print(report.Text(w.Name, hw.Name, outcome.Result)))
	}
	for _, warning := range outcome.Result.Warnings {
		f.logs.logger(os.Stderr).Warn().Msg(warning)
	}
	return errors.Join(errs...)
}

func (f *runFlags) checkDestinations(inputs []string) error {
	inputs = slices.Concat(inputs, hardwarePaths(f.hardware[0]))
	if err := f.trace.path.spare(inputs); err != nil {
		return err
	}
	if f.trace.path != "" && filepath.Clean(string(f.trace.path)) == filepath.Clean(string(f.json)) {
		return fmt.Errorf("--trace and --json both name %s; give each its own file", f.json)
	}
	if dir := string(f.dump); dir != "" {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return fmt.Errorf("--dump: %w", err)
		}
		if err := atomicfile.Check(filepath.Join(dir, "NAME.npy")); err != nil {
			return fmt.Errorf("--dump: %w", err)
		}
	}
	return f.json.check(inputs...)
}

// simulate gives no outcome for a run that was interrupted.
func (f *runFlags) simulate(w *workload.Workload, hw *configs.Hardware, trace *host.Trace) (*workload.Outcome, error) {
	ctx, stop := interruptible()
	defer stop()

	var progress meter
	defer progress.hide()
	log := f.logs.logger(progress.sharing(os.Stderr))
	options := host.Options{MaxCycles: sim.Cycle(f.maxCycles), Log: log, Trace: trace, Printf: progress.sharing(os.Stdout)}
	if f.json == standardOutput {
		options.Printf = progress.sharing(os.Stderr)
	}
	if !f.quiet && onTerminal() {
		options.Progress = progress.showRun
	}

	began := time.Now()
	outcome, err := workload.Run(ctx, w, hw, options)
	switch {
	case errors.Is(err, context.Canceled):
		return nil, err
	case outcome == nil && ctx.Err() != nil: // the signal reached clang too
		return nil, mishap{errors.New("interrupted")}
	case outcome != nil:
		took := time.Since(began)
		log.Info().Stringer("took", took.Round(time.Millisecond)).
			Int64("instructions_per_second", int64(float64(outcome.Result.Summary.WaveInstructions)/took.Seconds())).Msg("simulated")
	}
	return outcome, err
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	var failure error
	err := atomicfile.Write(path, func(w io.Writer) error {
		if err := pprof.StartCPUProfile(w); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		failure = work()
		return nil
	})
	return errors.Join(failure, err)
}

// cycleLimit is a flag that reads 1e9 and 1_000_000 too.
type cycleLimit int64

func (*cycleLimit) Type() string     { return "N" }
func (c *cycleLimit) String() string { return fmt.Sprint(int64(*c)) }

func (c *cycleLimit) Set(text string) error {
	n, err := units.Cycles(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number from 1 up, such as 5000 or 1e9")
	}
	*c = cycleLimit(n)
	return nil
}
