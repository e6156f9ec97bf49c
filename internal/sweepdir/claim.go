package sweepdir

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"clsim/internal/atomicfile"
)

// Claim makes the folder if need be, and keeps other sweeps out until the claim is closed or the
// process ends, however it ends.
func (d Dir) Claim() (io.Closer, error) {
	if _, err := d.Index(); errors.Is(err, errLater) {
		return nil, err
	}
	if err := os.MkdirAll(d.Path("points"), 0o777); err != nil {
		return nil, fmt.Errorf("cannot use the folder %s: %w", d, err)
	}
	if err := atomicfile.Check(d.Path(indexName)); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(d.Path(".lock"), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if taken(lock) {
		lock.Close()
		return nil, fmt.Errorf("another sweep is running in %s; wait for it, or choose another folder", d)
	}
	d.dropDrafts()
	return lock, nil
}

// dropDrafts removes what killed writers left. A young draft may be a Slurm task's, at work.
func (d Dir) dropDrafts() {
	for _, folder := range []string{"", "points", "figures"} {
		entries, _ := os.ReadDir(d.Path(folder))
		for _, e := range entries {
			if !strings.HasPrefix(e.Name(), ".clsim-") || !strings.HasSuffix(e.Name(), ".tmp") {
				continue
			}
			if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
				_ = os.Remove(d.Path(folder, e.Name())) // it is only in the way
			}
		}
	}
}
