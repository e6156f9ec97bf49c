// Package atomicfile writes a file so that it is never seen half written.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Write replaces the file at path with what fill writes. On any error the file is as it was.
// A device or a named pipe, which cannot be replaced, is written in place.
func Write(path string, fill func(io.Writer) error) error {
	target, special, err := resolve(path)
	if err != nil {
		return failed(path, err)
	}
	if special {
		f, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err == nil {
			err = fillAndClose(f, fill)
		}
		return failed(path, err)
	}
	draft, err := createBeside(target)
	if err != nil {
		return failed(path, err)
	}
	defer forget(draft)
	if err = fillAndClose(draft, fill); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // err says more than a failure here would
	}
	return failed(path, err)
}

// Check says why Write would fail, so that nobody waits for a result that has nowhere to go.
func Check(path string) error {
	target, special, err := resolve(path)
	if err != nil || special {
		return failed(path, err)
	}
	draft, err := createBeside(target)
	if err != nil {
		return failed(path, err)
	}
	defer forget(draft)
	return failed(path, cmp.Or(draft.Close(), os.Remove(draft.Name())))
}

// resolve follows links, so that a link is kept and the file behind it replaced.
func resolve(path string) (target string, special bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, false, nil
	case err != nil:
		return "", false, err
	case info.IsDir():
		return "", false, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return path, true, nil
	case info.Mode().Perm()&0o222 == 0:
		return "", false, errors.New("it is read-only")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, false, err
}

// createBeside differs from os.CreateTemp in leaving the permissions to the user's umask.
func createBeside(path string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".clsim-%016x.tmp", rand.Uint64()))
	drafts.Lock()
	defer drafts.Unlock()
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s", filepath.Dir(path))
	} else if err == nil {
		drafts.files = append(drafts.files, f)
	}
	return f, err
}

var drafts struct {
	sync.Mutex
	files []*os.File
}

func forget(draft *os.File) {
	drafts.Lock()
	defer drafts.Unlock()
	drafts.files = slices.DeleteFunc(drafts.files, func(f *os.File) bool { return f == draft })
}

// Abandon removes the drafts of all unfinished writes, for a process that is about to exit. No
// Write or Check of a regular file returns after it.
func Abandon() {
	drafts.Lock()
	for _, f := range drafts.files {
		_ = f.Close() // Windows removes no open file
		_ = os.Remove(f.Name())
	}
}

func fillAndClose(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriter(f)
	return cmp.Or(fill(w), w.Flush(), f.Close())
}

// failed names the user's file in place of the draft.
func failed(path string, err error) error {
	if err == nil {
		return nil
	}
	if about, ok := errors.AsType[*fs.PathError](err); ok {
		err = about.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
