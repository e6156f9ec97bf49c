package icd

import (
	"errors"
	"fmt"
	"slices"

	"clsim/host"
	"clsim/internal/human"
	"clsim/internal/icd/cl"
)

// fail ends the simulation for good, and with it every command that has not ended.
func (d *Driver) fail(failure *host.Failure) {
	if d.failure != nil {
		return
	}
	d.failure = failure
	if !d.settings.Supervised() {
		d.say("%s", failure.Message)
	}
	d.leaveResult() // the program may not take the news well
	for _, e := range d.unfinished.events() {
		d.notify(e.context, failure.Message)
		d.conclude(e, int32(cl.OUT_OF_RESOURCES))
	}
	d.announce()
}

func (d *Driver) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.warnings, text) {
		d.warnings = append(d.warnings, text)
	}
}

// Close writes the result, the trace and the capture. It is for the end of the process.
func (d *Driver) Close() {
	d.entering.Add(1)
	d.lock.Lock()
	d.entering.Add(-1)
	defer d.lock.Unlock()
	if d.machine != nil {
		d.leaveResult()
	}
}

func (d *Driver) leaveResult() {
	if d.closed {
		return
	}
	d.closed = true
	defer func() {
		if bug := recover(); bug != nil {
			d.say("internal error while writing the result: %v; this is a bug in clsim", bug)
		}
	}()
	result := d.machine.Result()
	result.Summary.Status, result.Message = host.OK, "" // a machine may have been quiet for a while
	if d.failure != nil {
		result.Summary.Status, result.Message = d.failure.Status, d.failure.Message
	} else if left := d.unfinished.count; left > 0 {
		d.warn("the program ended without waiting for %s; simulated time passes only while it waits, as in clFinish",
			human.Count(left, "command"))
	}
	for _, key := range d.settings.Pipes.Unused() {
		d.warn("--set %s names no pipe that a kernel used; pipes are numbered from 0 in the order of their creation", key)
	}
	result.Sources = map[string]string{}
	for _, line := range result.Lines {
		if text, known := d.sources[line.File]; known {
			result.Sources[line.File] = text
		}
	}
	result.Warnings = append(result.Warnings, d.warnings...)

	var traceErr error
	if d.trace != nil {
		traceErr = d.trace.Close()
	}
	if err := d.settings.End(result, errors.Join(traceErr, d.capture.Close())); err != nil {
		d.say("%v", err)
	}
}
