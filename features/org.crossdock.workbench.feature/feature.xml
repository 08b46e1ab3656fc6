<?xml version="1.0" encoding="UTF-8"?>
<feature id="org.crossdock.workbench.feature" label="Crossdock workbench" version="0.1.0.qualifier">
  <plugin id="org.crossdock.ui" version="0.0.0" unpack="false"/>
</feature>
