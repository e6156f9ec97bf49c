package pool

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

func TestJobsOverlapAsFarAsCoresAndMemoryAllow(t *testing.T) {
	for need, want := range map[int64]int{10: 4, 40: 2, 500: 1} {
		synctest.Test(t, func(t *testing.T) {
			var mutex sync.Mutex
			var running, most, done int
			err := Pool{Jobs: 4, Bytes: 100}.Run(t.Context(), 9, func(int) int64 { return need }, func(context.Context, int) error {
				mutex.Lock()
				running++
				most = max(most, running)
				mutex.Unlock()
				time.Sleep(time.Second)
				mutex.Lock()
				defer mutex.Unlock()
				running, done = running-1, done+1
				return nil
			})
			if err != nil || most != want || done != 9 {
				t.Errorf("jobs of %d bytes: %d done, %d at once, %v; want %d at once", need, done, most, err, want)
			}
		})
	}
}

func TestNoJobStartsAfterAnError(t *testing.T) {
	var started atomic.Int32
	failure := errors.New("full")
	err := Pool{Jobs: 1}.Run(t.Context(), 9, nil, func(context.Context, int) error {
		started.Add(1)
		return failure
	})
	if !errors.Is(err, failure) || started.Load() != 1 {
		t.Errorf("%d started, with the error %v", started.Load(), err)
	}
}

func TestTheTightestControlGroupLimitsMemory(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		8 << 20: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		700: {
			"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/step/memory.max": "5000\n",
			"sys/fs/cgroup/job/memory.max": "1000\n", "sys/fs/cgroup/job/memory.current": "400\n",
			"sys/fs/cgroup/job/memory.stat": "anon 300\ninactive_file 100\n",
		},
		2000: {"proc/self/cgroup": "3:cpu:/\n2:memory:/outside\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n"},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal: 99999 kB\nMemAvailable:   8192 kB\n")}}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := freeBytes(root); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
