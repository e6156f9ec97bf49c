package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/capture"
	"clsim/internal/icd/cl"
	"clsim/internal/report"
	"clsim/internal/session"
	"clsim/internal/textfile"
	"clsim/sim"
	"clsim/workloads"
)

type execFlags struct {
	hardware     []string
	settings     []string
	json         destination
	capture      destination
	trace        traceFlags
	maxCycles    cycleLimit
	quiet        bool
	programs     []string
	options      string
	platformName string
	grace        time.Duration
	logs         *logging
}

// A programExit is the status of a program that clsim exec ran, which has said what it had to.
type programExit int

func (p programExit) Error() string { return fmt.Sprintf("the program's exit status is %d", int(p)) }

func execCommand(logs *logging) *cobra.Command {
	f := execFlags{logs: logs, maxCycles: cycleLimit(host.DefaultMaxCycles)}
	cmd := &cobra.Command{
		Use:   "exec -c HARDWARE -- PROGRAM [ARG]...",
		Short: "Run an unmodified OpenCL program on a simulated machine",
		Long: "Run an unmodified OpenCL program with clsim as its only platform, and print its time and counters to standard error.\n" +
			"It needs the driver: " + buildDriver,
		Example: "  clsim exec -c r9nano --set pipes.0.packets=64 -- ./relay\n" +
			"  clsim exec -c arria10 --program fir.cl --platform-name 'Intel(R) FPGA SDK for OpenCL(TM)' -- ./host fir.aocx",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return misuse(cmd, "exec needs a program to run, after --")
			case len(f.hardware) != 1:
				return misuse(cmd, "exec needs one machine before the program, as in -c r9nano")
			case f.grace <= 0:
				return misuse(cmd, "--grace must be more than 0")
			case f.options != "" && f.programs == nil:
				return misuse(cmd, "--options are those of --program")
			}
			return f.run(args)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the program is its own
	flags.StringArrayVarP(&f.hardware, "hardware", "c", nil, "the machine: a preset or a `FILE`")
	flags.StringArrayVar(&f.settings, "set", nil, "override `KEY=VALUE`: pipes.NUMBER.FIELD, pipes.CHANNEL.FIELD or hardware.PATH")
	flags.Var(&f.json, "json", "write all counters to `FILE`, or with - to standard output")
	flags.Var(&f.capture, "capture", "write what the program did as `DIR`/workload.yaml, with its sources and data")
	f.trace.addFlags(flags)
	flags.StringArrayVar(&f.programs, "program", nil, "use this source `FILE` for any binary that the program loads; may be repeated")
	flags.StringVar(&f.options, "options", "", "the build `OPTIONS` of --program")
	flags.StringVar(&f.platformName, "platform-name", "", "the `NAME` of the platform and of its vendor (default clsim)")
	flags.DurationVar(&f.grace, "grace", session.DefaultGrace, "how long a quiet machine waits for another thread to enqueue")
	flags.Var(&f.maxCycles, "max-cycles", "give up after this many cycles")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no tables")
	return cmd
}

func (f *execFlags) run(command []string) error {
	hardwareSettings, pipeSettings, err := workloads.SplitSettings(f.settings)
	if err != nil {
		return err
	}
	hw, err := configs.Load(f.hardware[0], hardwareSettings...)
	if err != nil {
		return err
	}
	s := session.Settings{
		Name: filepath.Base(command[0]), MaxCycles: sim.Cycle(f.maxCycles), Grace: f.grace, PlatformName: f.platformName,
	}
	if s.Pipes, err = session.ParsePipes(pipeSettings); err != nil {
		return err
	}
	driver, err := findDriver()
	if err != nil {
		return err
	}
	if err := f.setDestinations(&s); err != nil {
		return err
	}
	if s.StandIn, err = f.standIn(); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "clsim")
	if err != nil {
		return mishap{err}
	}
	defer os.RemoveAll(folder)
	if folder, err = filepath.Abs(folder); err == nil {
		err = s.Save(folder, hw)
	}
	if err != nil {
		return mishap{err}
	}
	output := os.Stdout
	if f.json == standardOutput {
		output = os.Stderr
	}
	status, err := supervise(command, driver, folder, output)
	if err != nil {
		return err
	}
	reports, err := session.Reports(folder)
	if err != nil {
		return mishap{err}
	}
	if err := f.show(reports, s.Name, hw, status); err != nil || status == 0 {
		return err
	}
	return programExit(status)
}

// setDestinations tries each one, so that nobody waits for output that has nowhere to go.
func (f *execFlags) setDestinations(s *session.Settings) (err error) {
	if err := (&runFlags{json: f.json, trace: f.trace}).checkDestinations(); err != nil {
		return err
	}
	trace, err := f.trace.create()
	if trace != nil {
		trace.Discard()
		s.TraceOptions = f.trace.options
		s.Trace, err = filepath.Abs(string(f.trace.path))
	}
	if err == nil && f.capture != "" {
		if s.Capture, err = filepath.Abs(string(f.capture)); err == nil {
			err = capture.Check(string(f.capture))
		}
	}
	return err
}

// standIn builds the files of --program now, so that a mistake in them is not the program's to report.
func (f *execFlags) standIn() (*session.Binary, error) {
	if f.programs == nil {
		return nil, nil
	}
	const maxBytes = 64 << 20
	source := host.Source{Options: f.options}
	for _, name := range f.programs {
		text, err := textfile.Read(name, maxBytes)
		if err != nil {
			return nil, fmt.Errorf("--program %s: %w", name, err)
		}
		source.Files = append(source.Files, host.File{Name: name, Text: text})
	}
	if _, err := host.Build(source); err != nil {
		return nil, fmt.Errorf("--program: %w", err)
	}
	return session.Compile(cl.PROGRAM_BINARY_TYPE_EXECUTABLE, source)
}

// show prints each process's result, and returns the failures of the simulation.
func (f *execFlags) show(reports []session.Report, name string, hw *configs.Hardware, status int) error {
	log := f.logs.logger(os.Stderr)
	var last *host.Result
	var errs []error
	for _, r := range reports {
		if r.Result == nil {
			log.Warn().Msg("there is no result: the program was killed, or left by _exit")
			continue
		}
		if last = r.Result; !f.quiet && len(last.Launches) > 0 {
			fmt.Fprint(os.Stderr, report.Text(name, hw.Name, last))
		}
		for _, warning := range last.Warnings {
			log.Warn().Msg(warning)
		}
		if last.Summary.Status != host.OK {
			errs = append(errs, &host.Failure{Status: last.Summary.Status, Message: last.Message})
		}
		if r.Mishap != "" {
			errs = append(errs, mishap{errors.New(r.Mishap)})
		}
	}
	wanted := f.json != "" || f.capture != "" || f.trace.path != ""
	switch {
	case last != nil:
		last.Hardware = hw // in its own order, which JSON does not keep
		errs = append(errs, f.json.encode(last))
		if wanted && len(reports) > 1 {
			log.Warn().Msgf("%d processes used the machine, each a new one; --json and --trace are of the last", len(reports))
		}
	case wanted && status == 0:
		errs = append(errs, mishap{errors.New("the program left no result, so nothing was written")})
	}
	if len(reports) == 0 && !f.quiet {
		log.Warn().Msg("the program made no OpenCL context; it must be linked with the ICD loader, libOpenCL.so.1")
	}
	return errors.Join(errs...)
}
