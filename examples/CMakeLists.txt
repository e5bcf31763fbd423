# Each example is also a test, with the arguments given here.
function(chessrl_example name library)
  add_executable(example_${name} ${name}.cpp)
  chessrl_options(example_${name})
  target_compile_options(example_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(example_${name} PRIVATE ${library})
  add_test(NAME examples.${name} COMMAND example_${name} ${ARGN})
endfunction()

chessrl_example(01_evaluate chessrl::engine)
chessrl_example(02_train chessrl::chessrl 0.01)
chessrl_example(03_grad_graph chessrl::engine)
chessrl_example(04_vector_env chessrl::chessrl)
chessrl_example(05_circuit chessrl::chessrl)
