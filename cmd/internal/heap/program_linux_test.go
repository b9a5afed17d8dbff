package heap

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatItsFileCanRestoreIsUnmapped(t *testing.T) {
	entry := func(head string, anonymous, swap int) string {
		return fmt.Sprintf("%s\nRss: 64 kB\nAnonymous: %d kB\nSwap: %d kB\nVmFlags: rd ex mr mw me sd\n", head, anonymous, swap)
	}
	got := unalteredFiles(entry("1000-2000 r-xp 00000000 fe:00 7 /my bin/skiff", 0, 0) +
		entry("2000-3000 r--p 00001000 fe:00 7 /my bin/skiff", 4, 0) +
		entry("3000-4000 r--p 00002000 fe:00 7 /my bin/skiff", 0, 4) +
		entry("4000-5000 rw-p 00003000 fe:00 7 /my bin/skiff", 0, 0) +
		entry("5000-6000 r-xp 00000000 00:00 0", 0, 0) +
		entry("6000-7000 r--p 00004000 fe:00 7 /my bin/skiff", 0, 0))
	if want := []mapping{{0x1000, 0x2000}, {0x6000, 0x7000}}; !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestUnmappingShrinksTheResidentSet(t *testing.T) {
	residentKB := func() (size int) {
		status, _ := os.ReadFile("/proc/self/status")
		_, rest, _ := strings.Cut(string(status), "RssFile:")
		if _, err := fmt.Sscan(rest, &size); err != nil {
			t.Skip("this kernel does not count the resident pages of files")
		}
		return size
	}
	before := residentKB()
	unmapProgram()
	if after := residentKB(); after >= before {
		t.Errorf("%d kB of files were resident, and now %d kB are", before, after)
	}
}
