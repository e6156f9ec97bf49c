package configs

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestABorrowedPartKeepsWhatItsFileDoesNotChange(t *testing.T) {
	laptop, errLaptop := Load("laptop")
	alone, errAlone := Load("r7-m260")
	if errLaptop != nil || errAlone != nil {
		t.Fatal(errLaptop, errAlone)
	}
	vram, dgpu := laptop.Memories[1], laptop.Devices[2]
	if !reflect.DeepEqual(dgpu.Params, alone.Devices[0].Params) || dgpu.Next != "dgpu-l1" || vram.Params != alone.Memories[0].Params ||
		*vram.Link != (Link{Bandwidth: 1.6e9, Latency: 5e9}) || laptop.Memories[0].Link != nil {
		t.Errorf("%+v\n%+v", dgpu, vram)
	}
}

func TestAWrongLikeOrLinkIsRefusedWithItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.yaml")
	for text, want := range map[string]string{
		`caches: {l2: {like: h100}}`:                     "as in r9nano:NAME",
		`caches: {l2: {like: "h100:gpu"}}`:               `have no "gpu"`,
		`caches: {l2: {like: "m.yaml:l1"}}`:              "form a cycle",
		`memories: {main: {link: {bandwidth: 8Gb/s}}}`:   "as in 6.5GB/s",
		`memories: {main: {link: {bandwidth: 16}}}`:      "from 1MB/s",
		`memories: {main: {link: {latency: 1000 days}}}`: "latency",
	} {
		if err := os.WriteFile(path, []byte("extends: r9nano\n"+text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "m.yaml:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
