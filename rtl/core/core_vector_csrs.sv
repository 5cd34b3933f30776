// One thread's vector CSRs. core_csrs reads them.
module core_vector_csrs
  import config_pkg::*;
  import isa_pkg::*;
  import vector_pkg::*;
  import core_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input csr_write_t     write_i,
    input logic           update_i,
    input vector_update_t update_value_i,
    input logic           saturate_i,

    output vtype_t     vtype_o,
    output length_t    vl_o,
    output length_t    vstart_o,
    output logic [1:0] vxrm_o,
    output logic       vxsat_o
);
  always_ff @(posedge clk_i) begin
    if (saturate_i) vxsat_o <= 1'b1;
    if (update_i) begin
      vstart_o <= update_value_i.vstart;
      if (update_value_i.sets_vtype) vtype_o <= update_value_i.vtype;
      if (update_value_i.sets_vl) vl_o <= update_value_i.vl;
    end
    if (write_i.valid) begin
      case (write_i.number)
        CsrVstart: vstart_o <= length_t'(write_i.value[$clog2(Vlen)-1:0]);
        CsrVxsat:  vxsat_o <= write_i.value[0];
        CsrVxrm:   vxrm_o <= write_i.value[1:0];
        CsrVcsr:   {vxrm_o, vxsat_o} <= write_i.value[2:0];
        default:   ;
      endcase
    end
    if (!rst_ni) begin
      vtype_o <= '{illegal: 1'b1, default: '0};
      {vl_o, vstart_o, vxrm_o, vxsat_o} <= '0;
    end
  end
endmodule
