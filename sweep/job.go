package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/sweepdir"
	"clsim/sim"
	"clsim/workloads"
)

// A job is one run. It holds no loaded workload, so that a large sweep stays small.
type job struct {
	Workload  string    `json:"workload"`
	Hardware  string    `json:"hardware"`
	Settings  []string  `json:"settings"`
	MaxCycles sim.Cycle `json:"max_cycles"`
	Hash      string    `json:"hash"`

	refusal error  // why it has no hash
	work    string // see sweepdir.Point
	need    int64  // of memory
	length  float64
}

func (j *job) String() string {
	return strings.Join(append([]string{j.Workload + " on " + j.Hardware}, j.Settings...), ", ")
}

// A memo computes each value once, however many goroutines ask.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}

// A loader shares machines and compilations among jobs.
type loader struct {
	machines memo[*configs.Hardware]
	programs memo[string]
}

func (l *loader) load(j *job) (*workloads.Workload, *configs.Hardware, error) {
	hardwareSettings, workloadSettings, err := workloads.SplitSettings(j.Settings)
	if err != nil {
		return nil, nil, err
	}
	w, err := workloads.Load(j.Workload, workloadSettings...)
	if err != nil {
		return nil, nil, err
	}
	hw, err := l.machines.get(fmt.Sprintf("%q %q", j.Hardware, hardwareSettings), func() (*configs.Hardware, error) {
		return configs.Load(j.Hardware, hardwareSettings...)
	})
	return w, hw, err
}

// weigh fills in the job's hash and estimates, or its refusal. It leaves the program in the cache
// of compiled IR, so that runs do not race to compile it.
func (l *loader) weigh(j *job) error {
	if _, err := build(); err != nil {
		return err
	}
	w, hw, err := l.load(j)
	var program string
	if err == nil {
		program, err = l.programs.get(digest(w.Name, w.Source()), func() (string, error) { return programDigest(w) })
	}
	if j.refusal = err; err == nil {
		j.Hash, j.work = pointHash(w, program, hw, j.MaxCycles), workHash(w)
		j.need, j.length = memoryNeed(w, hw), likelyLength(w)
	}
	return nil
}

// simulate gives a result, whatever its status, or the reason that there is none, or an error
// that says nothing about the point.
func (j *job) simulate(ctx context.Context, w *workloads.Workload, hw *configs.Hardware, opts host.Options) (result *host.Result, refusal, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error in %v: %v; this is a bug in clsim, and 'clsim run -vv' shows where", j, bug)
		}
	}()
	opts.MaxCycles = j.MaxCycles
	outcome, err := workloads.Run(ctx, w, hw, opts)
	if outcome == nil {
		// A passing trouble, such as a compiler that was killed, must not be saved for good.
		outcome, err = workloads.Run(ctx, w, hw, opts)
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case outcome == nil:
		return nil, err, nil
	}
	return outcome.Result, nil, nil
}

var errChanged = errors.New("a source, a data file, the compiler or clsim is not as it was when the sweep began")

// compute runs a job and saves what comes of it.
func (l *loader) compute(ctx context.Context, j *job, dir sweepdir.Dir) error {
	w, hw, err := l.reload(j)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	result, refusal, err := j.simulate(ctx, w, hw, host.Options{})
	if err == nil {
		// The run read headers and data files afresh, and they may have been edited meanwhile.
		_, _, err = l.reload(j)
	}
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return dir.Save(j.Hash, sweepdir.Refusal(refusal.Error()))
	}
	return dir.Save(j.Hash, result)
}

// reload loads a job, provided that its hash still holds.
func (l *loader) reload(j *job) (*workloads.Workload, *configs.Hardware, error) {
	w, hw, err := l.load(j)
	var program string
	if err == nil {
		program, err = programDigest(w)
	}
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("%v: %w: %w", j, errChanged, err)
	case pointHash(w, program, hw, j.MaxCycles) != j.Hash:
		return nil, nil, fmt.Errorf("%v: %w", j, errChanged)
	}
	return w, hw, nil
}
