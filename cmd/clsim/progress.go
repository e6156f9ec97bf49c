package main

import (
	"cmp"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"clsim/host"
	"clsim/internal/human"
)

// redrawEvery is also how long a run must last before it gets a bar.
const redrawEvery = 200 * time.Millisecond

// A meter shows progress on standard error.
type meter struct {
	bar   *progressbar.ProgressBar
	drawn time.Time
}

func (m *meter) showRun(p host.Progress) {
	m.show("cycle "+human.Int(p.Cycle)+", work-groups", p.GroupsDone, p.Groups)
}

// showRuns draws at once, as its next call may be long in coming.
func (m *meter) showRuns(done, total int) {
	if m.bar == nil {
		m.drawn = time.Now().Add(-redrawEvery)
	}
	m.show("runs", int64(done), int64(cmp.Or(total, -1)))
}

// show draws a spinner for a total of -1.
func (m *meter) show(what string, done, total int64) {
	if m.drawn.IsZero() {
		m.drawn = time.Now()
	}
	if time.Since(m.drawn) < redrawEvery {
		return
	}
	m.drawn = time.Now()
	if m.bar == nil {
		m.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	m.bar.Describe(what)
	// A bar that cannot be drawn is no reason to stop.
	_ = m.bar.Set64(done)
}

// hide takes the bar off its line, for a while at least.
func (m *meter) hide() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	*m = meter{}
}

// sharing wraps a writer that may reach the bar's terminal.
func (m *meter) sharing(w io.Writer) io.Writer { return besideMeter{m, w} }

type besideMeter struct {
	meter *meter
	to    io.Writer
}

func (b besideMeter) Write(text []byte) (int, error) {
	b.meter.hide()
	return b.to.Write(text)
}
