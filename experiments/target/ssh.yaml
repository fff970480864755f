description: Another machine, as it is running or booted into each kernel; set target.host
kind: ssh
