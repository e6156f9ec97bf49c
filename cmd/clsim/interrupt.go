package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"

	"clsim/internal/atomicfile"
)

// gentle stops the work that can say where it was, if some is under way.
var gentle atomic.Pointer[context.CancelFunc]

// interruptible is a context that Ctrl-C ends. A second signal ends the process at once.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	gentle.Store(&cancel)
	catchSignals()
	return ctx, func() {
		gentle.Store(nil)
		cancel()
	}
}

// catchSignals comes before the first file is written, so that no signal leaves a part of one.
var catchSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for range signals {
			if cancel := gentle.Swap(nil); cancel != nil {
				(*cancel)()
				continue
			}
			atomicfile.Abandon()
			fmt.Fprintln(os.Stderr, "clsim: interrupted")
			os.Exit(exitOther)
		}
	}()
})
