package host

import (
	"cmp"
	"errors"

	"clsim/internal/traces"
	"clsim/sim"
)

// ErrTrace is wrapped by the error of a run that was stopped because its trace could not be written.
var ErrTrace = errors.New("the run was stopped, as its trace cannot be written")

// TraceOptions say what a trace keeps. docs/traces.md describes the kinds and the filters.
type TraceOptions struct {
	Kinds, Names []string
	From, To     sim.Time // a To of 0 is the run's end
	Interval     sim.Time // between samples; a microsecond by default
}

// A Trace is a file that records one machine's run as it goes. Give it in [Options].
type Trace struct {
	writer  *traces.Writer
	options TraceOptions
	tracer  *tracer
}

// CreateTrace starts a trace in the format that its name ends in. The file appears at Close, whole.
func CreateTrace(path string, options TraceOptions) (*Trace, error) {
	if options.Interval = cmp.Or(options.Interval, sim.Microsecond); options.Interval < sim.Picosecond {
		return nil, errors.New("a trace's interval must be at least a picosecond")
	}
	kinds, err := traces.ParseKinds(options.Kinds)
	if err != nil {
		return nil, err
	}
	writer, err := traces.Create(path, traces.Filter{Kinds: kinds, Names: options.Names, From: options.From, To: options.To})
	if err != nil {
		return nil, err
	}
	return &Trace{writer: writer, options: options}, nil
}

// Close ends what is still under way where the machine has stopped, and puts the file in place.
// After any error the path is as it was.
func (t *Trace) Close() error {
	if t.tracer != nil {
		t.tracer.flush()
	}
	return t.writer.Close()
}

// Discard drops the trace, unless it has been closed.
func (t *Trace) Discard() { t.writer.Discard() }

// Unmatched are the names in the options that nothing has had, which are probably misspelt.
func (t *Trace) Unmatched() []string { return t.writer.Unmatched() }
