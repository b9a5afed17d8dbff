//go:build unix

package datadir

import "testing"

func TestALockUnderAnotherHostNameIsForeignExceptOnAMac(t *testing.T) {
	for _, c := range []struct {
		owner, goos string
		local       bool
	}{
		{"ada-laptop-412", "linux", true}, {"build-server-412", "linux", false}, {"dhcp-7.cafe.example-412", "darwin", true},
	} {
		if pid, local := parseLock(c.owner, "ada-laptop", c.goos); pid != 412 || local != c.local {
			t.Errorf("%+v: process %d, local %t", c, pid, local)
		}
	}
}
