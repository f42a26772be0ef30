<?xml version="1.0" encoding="UTF-8" ?>
<!-- Made-up lenses in the layout of an IOLCon download. Never use these constants for a patient. -->
<IOLCon fileVersion="2.0" downloaded="2026-01-01">
  <Lens id="example-1">
    <Manufacturer>Made-up</Manufacturer>
    <Name>Mono 1</Name>
    <Specifications>
      <IntendedLocation>capsular bag</IntendedLocation>
      <Toric>no</Toric>
    </Specifications>
    <Availability>
      <Sphere range="1"><From>6</From><To>30</To><Increment>0.5</Increment></Sphere>
      <Sphere range="2"><From>31</From><To>35</To><Increment>1</Increment></Sphere>
    </Availability>
    <Constants type="nominal">
      <Ultrasound>118.4</Ultrasound>
      <SRKt></SRKt>
    </Constants>
    <Constants type="optimized" results="500">
      <SRKt>118.9</SRKt>
      <Haigis><a0>-0.65</a0><a1>0.25</a1><a2>0.21</a2></Haigis>
      <HofferQ>5.55</HofferQ>
      <Holladay1>1.77</Holladay1>
    </Constants>
  </Lens>
  <Lens id="example-2">
    <Manufacturer>Made-up</Manufacturer>
    <Name>Toric 2</Name>
    <Specifications>
      <IntendedLocation>capsular bag</IntendedLocation>
      <Toric>yes</Toric>
    </Specifications>
    <Availability refractivePower="spherical equivalent" tNotation="no">
      <Sphere range="1"><From>10</From><To>30</To><Increment>0.5</Increment></Sphere>
      <Cylinder range="1"><From>1.5</From><To>6</To><Increment>0.75</Increment></Cylinder>
    </Availability>
    <Constants type="nominal">
      <SRKt>119.2</SRKt>
      <HofferQ>5.75</HofferQ>
    </Constants>
    <Constants type="optimized" results="100">
      <SRKt>119.3</SRKt>
      <HofferQ>5.81</HofferQ>
    </Constants>
  </Lens>
</IOLCon>
