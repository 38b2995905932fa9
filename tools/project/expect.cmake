# Runs the command RUN, and fails unless its summary has KEY between LEAST and MOST.
execute_process(COMMAND ${RUN} --json --output none OUTPUT_VARIABLE summary
                COMMAND_ERROR_IS_FATAL ANY)
string(JSON value GET "${summary}" ${KEY})
if(NOT (value GREATER_EQUAL LEAST AND value LESS_EQUAL MOST))
  message(FATAL_ERROR "${KEY} is ${value}, and should be from ${LEAST} to ${MOST}")
endif()
