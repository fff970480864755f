// Goes into the top module. In every seventh cycle it notes which of `now` have just changed.
localparam SAMPLES = 4096, PERIOD = 7;
reg [63:0] now[SIGNALS], earlier[SIGNALS];
reg [SAMPLES-1:0] changes[SIGNALS], truths[SIGNALS];
integer cycle = 0, samples = 0, signal, file;
wire looking = cycle % PERIOD < 2;

always @(posedge clock) cycle <= cycle + 1;

always @(negedge clock) begin
  if (cycle % PERIOD == 1) for (signal = 0; signal < SIGNALS; signal++) earlier[signal] = now[signal];
  if (cycle % PERIOD == 2 && samples < SAMPLES) begin
    for (signal = 0; signal < SIGNALS; signal++) begin
      if (now[signal] != earlier[signal]) changes[signal][samples] = 1;
      if (now[signal][0]) truths[signal][samples] = 1;
    end
    samples = samples + 1;
  end
end

final begin
  file = $fopen("activity.txt", "w");
  $fdisplay(file, "%0d", samples);
  for (signal = 0; signal < SIGNALS; signal++) $fdisplay(file, "%h %h", changes[signal], truths[signal]);
  $fclose(file);
end
