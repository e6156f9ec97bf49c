package workload

import "testing"

func TestALargePacketOfBytesArrivesWholeFromAnOddAddress(t *testing.T) {
	inFolder(t, "w.yaml", `
source: |
  typedef struct { uchar a[1040]; } block;
  kernel void put(global uchar *from, write_only pipe block p) { write_pipe(p, (global block *)(from + 3)); }
  kernel void get(read_only pipe block p, global uint *out) {
      block b;
      while (read_pipe(p, &b)) {}
      out[0] = b.a[1], out[1] = b.a[1039], out[2] = b.a[out[0] + 13];
  }
buffers: {from: {type: ushort, count: 522, init: iota}, out: {type: uint, count: 3}}
pipes: {p: {packets: 1}}
launches: [{kernel: put, args: [from, p]}, {kernel: get, args: [p, out]}]
expect: {out: {values: [2, 9, 9]}}`) // the low bytes of elements 2, 521 and 9
	if _, err := run(t, "w.yaml"); err != nil {
		t.Fatal(err)
	}
}
