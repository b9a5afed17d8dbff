package storage

import (
	"strings"
	"testing"
)

func TestOnlyTheLargestDatabasesGiveWay(t *testing.T) {
	database := func(name string, size int) Database {
		return Database{Name: name, Version: "1", Stores: []byte(`["` + strings.Repeat("x", size) + `"]`)}
	}
	state := State{Origins: []Origin{
		{Origin: "https://a.test", IndexedDB: []Database{database("auth", 10), database("maps", MaxBytes/2)}},
		{Origin: "https://b.test", IndexedDB: []Database{database("mail", MaxBytes/2+1)}},
	}}
	dropped := state.ShedDatabases()
	if len(dropped) != 1 || !strings.Contains(dropped[0], `"mail" of https://b.test`) || len(state.Origins[0].IndexedDB) != 2 {
		t.Errorf("dropped %q", dropped)
	}
}
