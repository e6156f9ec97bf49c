// Package datafile reads a buffer's contents from .npy, .csv and raw files, and writes .npy files.
// A value that the buffer's type cannot hold is an error; a floating-point type rounds.
package datafile

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"clsim/internal/lazy"
	"clsim/internal/scalar"
	"clsim/internal/textfile"
)

// A File is a data file that has been measured. A binary one is not held in memory.
type File struct {
	Count int // of elements

	path   string
	into   scalar.Type
	layout layout
	parsed []byte // a text file's elements
}

// Open measures a file that is to be read as elements of type t.
func Open(path string, t scalar.Type) (*File, error) {
	f := &File{path: path, into: t}
	var err error
	switch ext := strings.ToLower(filepath.Ext(path)); ext {
	case ".csv", ".tsv", ".txt":
		err = f.openText()
	case ".npz", ".gz", ".zip", ".xlsx", ".xls", ".mat", ".json", ".parquet", ".ods", ".bz2", ".xz", ".zst", ".7z", ".tar",
		".h5", ".hdf5", ".nc", ".pkl", ".pickle", ".pt", ".pth", ".safetensors", ".mtx", ".yaml", ".yml",
		".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".wav":
		err = fmt.Errorf("%s files are not read; save the numbers as .npy or .csv, or name it .bin for its bytes as they are", ext)
	default:
		err = f.openBinary(ext == ".npy")
	}
	if err == nil && f.Count == 0 {
		err = errors.New("the file holds no numbers")
	}
	return f, f.name(err)
}

func (f *File) name(err error) error {
	if at, ok := errors.AsType[*lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", f.path, at.line, at.err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}

func (f *File) openText() error {
	text, err := textfile.Read(f.path, maxTextBytes)
	if err != nil {
		return err
	}
	f.parsed, err = parseTable(text, f.into)
	f.Count = len(f.parsed) / f.into.Size
	return err
}

func (f *File) openBinary(npy bool) error {
	file, size, err := textfile.Open(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	r := bufio.NewReader(io.LimitReader(file, size))
	switch start, _ := r.Peek(r.Size()); {
	case npy || bytes.HasPrefix(start, []byte(npyMagic)):
		f.layout, err = readHeader(r, size)
	case f.into.Size > 1 && writtenNumbers().Match(start):
		err = errors.New("it holds numbers as text, but this name means raw bytes; name it .csv or .txt")
	default:
		f.layout, err = rawLayout(f.into, size)
	}
	f.Count = f.layout.count
	return err
}

// writtenNumbers is text with a line of numbers, which raw elements wider than a byte all but never spell.
var writtenNumbers = lazy.Regexp(`^\x{feff}?([ -~\t\r]*\n)*[-+. \t]*\d[-+\d.eE,; \t]*\r?\n[ -~\t\r\n]{2,}$`)

// Digest is the SHA-256 of the file, or of a text file's elements, which do not depend on how it was saved.
func (f *File) Digest() (string, error) {
	if f.parsed != nil {
		return fmt.Sprintf("%x", sha256.Sum256(f.parsed)), nil
	}
	file, size, err := textfile.Open(f.path)
	if err != nil {
		return "", f.name(err)
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(file, size))
	return fmt.Sprintf("%x", hash.Sum(nil)), f.name(err)
}

func rawLayout(t scalar.Type, size int64) (layout, error) {
	if size%int64(t.Size) != 0 {
		return layout{}, fmt.Errorf("as raw bytes, its %d are not a whole number of %d-byte %s elements; name a text file .csv", size, t.Size, t.Name)
	}
	return layout{element: t, count: int(size) / t.Size}, nil
}

// Read fills the first Count elements of data.
func (f *File) Read(data []byte) error {
	if f.parsed != nil {
		copy(data, f.parsed)
		return nil
	}
	file, _, err := textfile.Open(f.path)
	if err != nil {
		return f.name(err)
	}
	defer func() { _ = file.Close() }()
	return f.name(f.layout.read(io.NewSectionReader(file, f.layout.start, f.layout.bytes()), f.into, data))
}
