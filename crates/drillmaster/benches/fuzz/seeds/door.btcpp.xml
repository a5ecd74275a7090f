<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Main">
  <include path="lost.xml"/>
  <BehaviorTree ID="Main">
    <ReactiveFallback name="a &amp; b">
      <!-- a comment -->
      <Sequence _skipIf="a &lt; 1"><Condition ID="IsOpen" door="{d}"/><Sleep msec="50"/></Sequence>
      <RetryUntilSuccessful num_attempts="3"><SubTree ID="Open" d="{front}"/></RetryUntilSuccessful>
      <Parallel failure_count="-1" success_count="1"><move_toward speed="2.5" target="{target}"/><AlwaysFailure/></Parallel>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Open">
    <SequenceWithMemory>
      <Timeout msec="1500"><Repeat num_cycles="2"><Knock/></Repeat></Timeout>
      <Delay delay_msec="50"><Inverter><Script code="a := 1"/></Inverter></Delay>
    </SequenceWithMemory>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Knock"><input_port name="door" default="{x}">Which one</input_port></Action>
  </TreeNodesModel>
</root>
