"""Runs in GDB, after the printers, and checks what they show of subject.cpp's variables on every device."""

import gdb


def expected(name):
    seven = "7" if name == "host" else "<on the device>"
    return {
        "device": f"ferry::context on {name}",
        "unused": "ferry::device_vector of length 0",
        "zeros": f"ferry::device_vector of length 3 on {name} = {{0, 0, 0}}",
        "touched": f"ferry::device_vector of length 4 on {name} = {{1, 20, 3, 4}}",
        "overwritten": f"ferry::device_span of length 2 on {name} = {{{seven}, {seven}}}",
        "points": f"ferry::device_vector of length 2 on {name} = {{{{x = 5, y = 6}}, {{x = 3, y = 4}}}}",
        "fixed": "ferry::device_vector of length 2 on host = {1.5, 2.5}",
        "wrapped": "ferry::device_span of length 2 on host = {8, 9}",
        "slice": f"ferry::device_span of length 2 on {name} = {{20, 4}}",
        "ys": f"ferry::device_span of length 2 on {name} = {{6, 4}}",
        "proxy": "20",
        "first": "1",
        "last": "<outside its vector>",
    }


gdb.execute("set width unlimited")
gdb.execute("break inspect")
gdb.execute("run")
devices = wrong = 0
while gdb.selected_inferior().pid:
    gdb.execute("up")
    devices += 1
    for variable, wanted in expected(gdb.parse_and_eval("name").string()).items():
        shown = gdb.execute(f"output {variable}", to_string=True)
        if shown != wanted:
            wrong += 1
            print(f"{variable} is shown as '{shown}', not as '{wanted}'")
    gdb.execute("continue")
print(f"{wrong} wrong on {devices} devices")
