"""What a Linux guest needs on a simulated RISC-V core, in any simulator of it."""
